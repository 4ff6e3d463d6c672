package dev.pintail.sql.internal.syntax;

import dev.pintail.sql.internal.grammar.ShellLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/**
 * A query that is nothing but VALUES.
 *
 * @param rows the tokens after that word
 */
public record ValuesList(List<Token> rows) {
  private static final int PART_CHARS = 50_000;

  public static Optional<ValuesList> of(List<Token> query) {
    List<Token> bare = Tokens.unbracketed(query);
    List<Token> rows = bare.subList(1, bare.size());
    boolean matches =
        bare.get(0).getType() == ShellLexer.VALUES
            && !rows.isEmpty()
            && Tokens.splitAtCommas(rows).stream()
                .allMatch(row -> Tokens.isBracketed(row) || (row.size() == 1 && isRun(row.get(0))));
    return matches ? Optional.of(new ValuesList(rows)) : Optional.empty();
  }

  /** The expressions of each row, of a list that is not long or of one of its parts. */
  public static List<List<String>> expressions(List<Token> rows) {
    return Tokens.splitAtCommas(rows).stream().map(Tokens::items).toList();
  }

  /** Whether it has too many rows to hold as tokens, and must be taken in {@link #parts}. */
  public boolean isLong() {
    return rows.stream().anyMatch(ValuesList::isRun);
  }

  /**
   * The rows in order, some thousands of values at a time. Each part is lexed when it is reached.
   */
  public Iterable<List<Token>> parts() {
    return () -> spans(rows).stream().map(span -> Tokens.of(Tokens.text(span))).iterator();
  }

  /** The first and the last token of each part of any list. */
  public static List<List<Token>> spans(List<Token> list) {
    List<List<Token>> spans = new ArrayList<>();
    Token first = null;
    List<List<Token>> items = Tokens.splitAtCommas(list);
    for (int i = 0; i < items.size(); i++) {
      List<Token> item = items.get(i);
      Token last = item.get(item.size() - 1);
      first = first == null ? item.get(0) : first;
      if (i == items.size() - 1 || last.getStopIndex() - first.getStartIndex() > PART_CHARS) {
        spans.add(List.of(first, last));
        first = null;
      }
    }
    return spans;
  }

  private static boolean isRun(Token token) {
    return token.getType() == ShellLexer.RUN_OF_ROWS;
  }
}
