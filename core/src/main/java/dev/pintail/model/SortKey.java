package dev.pintail.model;

import java.io.Serializable;

/**
 * One key of a table's sort order.
 *
 * @param expression DuckDB SQL over the table's column names
 */
public record SortKey(String expression, boolean descending, boolean nullsFirst)
    implements Serializable {
  public static SortKey ascending(String column) {
    return new SortKey(Names.quote(column), false, false);
  }

  public static SortKey descending(String column) {
    return new SortKey(Names.quote(column), true, false);
  }

  public boolean uses(String column) {
    return !renaming(column, column + "_").equals(this);
  }

  /** The key after a column has been renamed. Text, function names and type names stay. */
  public SortKey renaming(String oldName, String newName) {
    StringBuilder renamed = new StringBuilder();
    String previous = "";
    int start = 0;
    while (start < expression.length()) {
      int end = tokenEnd(start);
      String token = expression.substring(start, end);
      boolean isName =
          token.startsWith("\"")
              ? Names.fold(token).equals(Names.fold(Names.quote(oldName)))
              : isWordPart(token.charAt(0))
                  && !Character.isDigit(token.charAt(0))
                  && Names.same(token, oldName);
      boolean isColumn =
          isName
              && !expression.startsWith("(", end)
              && !previous.equals(".")
              && !previous.equals(":")
              && !Names.same(previous, "as");
      renamed.append(isColumn ? Names.quoteIfNeeded(newName) : token);
      previous = token.isBlank() ? previous : token;
      start = end;
    }
    return new SortKey(renamed.toString(), descending, nullsFirst);
  }

  private int tokenEnd(int start) {
    char first = expression.charAt(start);
    int end = start + 1;
    if (first == '"' || first == '\'') {
      // A doubled quote closes the token and at once opens it again.
      for (end = start; end < expression.length() && expression.charAt(end) == first; ) {
        int close = expression.indexOf(first, end + 1);
        end = close < 0 ? expression.length() : close + 1;
      }
    } else if (isWordPart(first)) {
      while (end < expression.length() && isWordPart(expression.charAt(end))) {
        end++;
      }
    }
    return end;
  }

  private static boolean isWordPart(char c) {
    return c == '_' || c == '$' || c > 127 || Character.isLetterOrDigit(c);
  }
}
