package dev.pintail.sql.internal.syntax;

import dev.pintail.sql.internal.grammar.ShellLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** Finds the INSERT, UPDATE, DELETE or MERGE after a WITH clause, and those within one. */
final class WithClauses {
  private static final Set<Integer> CHANGES =
      Set.of(ShellLexer.INSERT, ShellLexer.UPDATE, ShellLexer.DELETE, ShellLexer.MERGE);

  private WithClauses() {}

  static boolean isChange(Token word) {
    return CHANGES.contains(word.getType());
  }

  /** The index of a change that follows a WITH clause, or else 0. */
  static int commandStart(List<Token> tokens) {
    int depth = 0;
    for (int i = 1; i < tokens.size() && tokens.get(0).getType() == ShellLexer.WITH; i++) {
      depth += Tokens.nesting(tokens.get(i));
      if (depth == 0
          && tokens.get(i - 1).getType() == ShellLexer.CLOSE
          && isChange(tokens.get(i))) {
        return i;
      }
    }
    return 0;
  }

  static List<List<String>> changedTables(List<Token> tokens) {
    List<List<String>> tables = new ArrayList<>();
    for (int i = 2; i + 2 < tokens.size(); i++) {
      if (tokens.get(i - 1).getType() == ShellLexer.OPEN && isChange(tokens.get(i))) {
        List<Token> change = copies(tokens.subList(i, Tokens.closingIndex(tokens, i - 1)));
        new ParsedStatement(change)
            .command()
            .ifPresent(known -> tables.add(Tokens.namesIn(known).get(0)));
      }
    }
    return tables;
  }

  /** A parser numbers the tokens that it is given. */
  private static List<Token> copies(List<Token> tokens) {
    return tokens.stream().<Token>map(CommonToken::new).toList();
  }
}
