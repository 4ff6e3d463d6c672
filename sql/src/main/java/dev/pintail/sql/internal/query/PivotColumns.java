package dev.pintail.sql.internal.query;

import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * Finds the columns after ON in {@code PIVOT source ON columns}. That is all that is read from the
 * words of a query: DuckDB's parser decides what each column is.
 */
record PivotColumns(List<Token> tokens) {
  private static final Set<String> KEYWORDS = Set.of("pivot", "pivot_wider");
  private static final Set<String> BEFORE_JOIN_WITHOUT_CONDITION = Set.of("cross", "positional");

  /** All are reserved words, so none can be part of a column. */
  private static final Set<String> AFTER_COLUMNS =
      Set.of(
          "using",
          "group",
          "order",
          "limit",
          "offset",
          "fetch",
          "union",
          "except",
          "intersect",
          "returning");

  /** The index of a column's first token, and the one after its last. */
  record Column(int start, int end) {}

  /** In the order of their PIVOT, so an outer one's come before those inside it. */
  List<Column> all() {
    return IntStream.range(0, tokens.size())
        .filter(i -> KEYWORDS.contains(word(i)) && !listsValuesInBrackets(i))
        .mapToObj(i -> columnsFrom(afterSource(i + 1)))
        .flatMap(List::stream)
        .toList();
  }

  /** The standard form, {@code source PIVOT (aggregates FOR ...)}. */
  private boolean listsValuesInBrackets(int keyword) {
    return keyword + 1 < tokens.size()
        && tokens.get(keyword + 1).getType() == ShellLexer.OPEN
        && level(keyword + 2).anyMatch(i -> word(i).equals("for"));
  }

  /** The source may be a join, with an ON of its own. */
  private int afterSource(int start) {
    int openJoins = 0;
    boolean natural = false;
    for (int i : level(start).toArray()) {
      natural |= word(i).equals("natural");
      if (word(i).equals("join")) {
        openJoins += natural || BEFORE_JOIN_WITHOUT_CONDITION.contains(word(i - 1)) ? 0 : 1;
        natural = false;
      } else if (word(i).equals("on")
          || (word(i).equals("using") && !word(i + 1).equals("sample"))) {
        if (openJoins-- == 0) {
          return word(i).equals("on") ? i + 1 : tokens.size();
        }
      } else if (AFTER_COLUMNS.contains(word(i)) && !word(i).equals("using")) {
        break;
      }
    }
    return tokens.size();
  }

  private List<Column> columnsFrom(int first) {
    List<Column> columns = new ArrayList<>();
    int start = first;
    int end = first;
    for (int i : level(first).takeWhile(index -> !AFTER_COLUMNS.contains(word(index))).toArray()) {
      if (tokens.get(i).getType() == ShellLexer.COMMA) {
        columns.add(new Column(start, end));
        start = i + 1;
      }
      end = Tokens.closingIndex(tokens, i) + 1;
    }
    if (start < end) {
      columns.add(new Column(start, end));
    }
    return columns;
  }

  /** The tokens from here to the end of the enclosing brackets, without those in inner ones. */
  private IntStream level(int start) {
    return IntStream.iterate(
        start,
        i -> i < tokens.size() && Tokens.nesting(tokens.get(i)) >= 0,
        i -> Tokens.closingIndex(tokens, i) + 1);
  }

  /** Empty after a dot, where any word is a name. */
  private String word(int index) {
    return index >= tokens.size()
            || (index > 0 && tokens.get(index - 1).getType() == ShellLexer.DOT)
        ? ""
        : Names.fold(tokens.get(index).getText());
  }
}
