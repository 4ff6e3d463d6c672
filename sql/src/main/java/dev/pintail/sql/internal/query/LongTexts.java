package dev.pintail.sql.internal.query;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * Keeps long lists of constants and long strings out of syntax trees, which take hundreds of times
 * the memory of their text. A call of a function that does not exist stands for each, so nothing
 * that reads a tree takes it for a value that it knows.
 */
final class LongTexts {
  private static final int LONG = 20_000;
  private static final String STAND_IN = Scope.PREFIX + "text_";

  /** After anything else, a string may have to be a literal. */
  private static final Set<Integer> BEFORE_EXPRESSION =
      Set.of(
          ShellLexer.OPEN,
          ShellLexer.COMMA,
          ShellLexer.EQUALS,
          ShellLexer.SYMBOL,
          ShellLexer.SELECT);

  private final Map<String, Token> hidden = new HashMap<>();

  static boolean standsForText(String function) {
    return function.startsWith(STAND_IN);
  }

  boolean isEmpty() {
    return hidden.isEmpty();
  }

  String hide(String sql) {
    if (sql.length() < LONG) {
      return sql;
    }
    int before = hidden.size();
    List<Token> tokens = Tokens.of(sql);
    String shortened = Tokens.replace(tokens, index -> standIn(tokens, index));
    return hidden.size() == before ? sql : shortened;
  }

  /** Puts back what was hidden, in SQL that DuckDB has printed. */
  String restore(String printed) {
    if (hidden.isEmpty()) {
      return printed;
    }
    List<Token> tokens = Tokens.of(printed);
    StringBuilder sql = new StringBuilder();
    int done = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token text =
          Tokens.isName(tokens.get(i)) ? hidden.get(Names.fold(Tokens.value(tokens.get(i)))) : null;
      if (text != null) {
        boolean isRows = text.getType() == ShellLexer.RUN_OF_ROWS;
        sql.append(printed, done, tokens.get(isRows ? i - 1 : i).getStartIndex())
            .append(text.getText());
        done = tokens.get(Tokens.closingIndex(tokens, isRows ? i - 1 : i + 1)).getStopIndex() + 1;
      }
    }
    return sql.append(printed, done, printed.length()).toString();
  }

  private @Nullable String standIn(List<Token> tokens, int index) {
    Token token = tokens.get(index);
    return switch (token.getType()) {
      case ShellLexer.RUN_OF_ITEMS -> call(token);
      case ShellLexer.RUN_OF_ROWS -> {
        List<Token> firstRow = Tokens.splitAtCommas(Tokens.of(token.getText())).get(0);
        yield "(" + call(token) + ", NULL".repeat(Tokens.items(firstRow).size() - 1) + ")";
      }
      case ShellLexer.STRING, ShellLexer.ESCAPE_STRING, ShellLexer.DOLLAR_STRING ->
          token.getStopIndex() - token.getStartIndex() >= LONG
                  && index > 0
                  && BEFORE_EXPRESSION.contains(tokens.get(index - 1).getType())
              ? " " + call(token)
              : null;
      default -> null;
    };
  }

  private String call(Token token) {
    String name = STAND_IN + Long.toHexString(ThreadLocalRandom.current().nextLong());
    hidden.put(name, token);
    return name + "()";
  }
}
