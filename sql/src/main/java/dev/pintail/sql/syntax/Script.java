package dev.pintail.sql.syntax;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.grammar.ShellLexer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** Splits SQL text into statements. */
public final class Script {
  public static final int MAX_STATEMENT_CHARS = 64 << 20;

  private Script() {}

  /**
   * The statements of a script, without the empty ones. Nothing is checked until a statement runs.
   */
  public static List<ParsedStatement> parse(String text) {
    List<ParsedStatement> statements = new ArrayList<>();
    ShellLexer lexer = Tokens.lexer(text);
    for (List<Token> tokens = next(lexer); !tokens.isEmpty(); tokens = next(lexer)) {
      statements.add(new ParsedStatement(tokens));
    }

    return statements;
  }

  /** The same, one at a time, for scripts too long to hold as tokens. */
  public static Iterator<ParsedStatement> iterate(String text) {
    ShellLexer lexer = Tokens.lexer(text);
    return Stream.generate(() -> next(lexer))
        .takeWhile(tokens -> !tokens.isEmpty())
        .map(ParsedStatement::new)
        .iterator();
  }

  /** Text that must be exactly one statement. */
  public static ParsedStatement single(String text) {
    List<ParsedStatement> statements = parse(text);
    if (statements.size() != 1) {
      throw new LakeException(
          ErrorCode.SYNTAX, "Expected one statement, but found %s.".formatted(statements.size()));
    }
    return statements.get(0);
  }

  /** Whether the text is blank or ends with a semicolon that is outside any quote or comment. */
  public static boolean isComplete(String text) {
    List<Token> tokens = Tokens.of(text);
    return tokens.isEmpty() || tokens.get(tokens.size() - 1).getType() == ShellLexer.SEMICOLON;
  }

  /** The expressions of each row, if the query is nothing but a VALUES list. */
  public static Optional<List<List<String>>> valuesRows(String query) {
    List<Token> tokens = Tokens.of(query);
    if (tokens.get(0).getType() != ShellLexer.VALUES) {
      return Optional.empty();
    }
    List<List<String>> rows = new ArrayList<>();
    for (List<Token> row : Tokens.splitAtCommas(tokens.subList(1, tokens.size()))) {
      List<Token> inside = row.size() < 3 ? List.of() : row.subList(1, row.size() - 1);
      if (inside.isEmpty()
          || row.get(0).getType() != ShellLexer.OPEN
          || Tokens.closingIndex(row, 0) != row.size() - 1) {
        return Optional.empty();
      }
      rows.add(Tokens.splitAtCommas(inside).stream().map(Tokens::text).toList());
    }
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows);
  }

  /** The dotted names of a list such as {@code lake.main, "my schema"}. */
  public static List<List<String>> nameList(String text) {
    return Tokens.splitAtCommas(Tokens.of(text)).stream()
        .map(
            name ->
                name.stream()
                    .filter(token -> token.getType() != ShellLexer.DOT)
                    .map(Tokens::value)
                    .toList())
        .toList();
  }

  private static List<Token> next(ShellLexer lexer) {
    List<Token> tokens = new ArrayList<>();
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (token.getType() != ShellLexer.SEMICOLON) {
        tokens.add(token);
        if (token.getStopIndex() - tokens.get(0).getStartIndex() >= MAX_STATEMENT_CHARS) {
          throw new LakeException(
              ErrorCode.LIMIT,
              "A statement can have at most %s characters. Load large data from a file."
                  .formatted(MAX_STATEMENT_CHARS));
        }
      } else if (!tokens.isEmpty()) {
        break;
      }
    }
    return tokens;
  }
}
