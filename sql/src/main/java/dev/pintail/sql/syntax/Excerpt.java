package dev.pintail.sql.syntax;

/** Shows a place in a statement: its line, with a caret below. */
final class Excerpt {
  /** How many characters are shown on each side of the place. */
  private static final int REACH = 60;

  private Excerpt() {}

  /** The statement starts on {@code firstLine} of its script. */
  static int lineOf(String sql, int firstLine, int offset) {
    return firstLine + (int) sql.chars().limit(offset).filter(unit -> unit == '\n').count();
  }

  static String of(String sql, int firstLine, int offset) {
    int start = offset;
    while (start > 0 && sql.charAt(start - 1) != '\n' && offset - start < REACH) {
      start = sql.offsetByCodePoints(start, -1);
    }
    int end = offset;
    while (!endsLine(sql, end) && end - offset < REACH) {
      end = sql.offsetByCodePoints(end, 1);
    }
    String before =
        "LINE %s: %s%s"
            .formatted(
                lineOf(sql, firstLine, offset),
                start > 0 && sql.charAt(start - 1) != '\n' ? "..." : "",
                printable(sql.substring(start, offset)));
    return "\n\n%s%s%s\n%s^"
        .formatted(
            before,
            printable(sql.substring(offset, end)),
            endsLine(sql, end) ? "" : "...",
            " ".repeat(before.codePointCount(0, before.length())));
  }

  private static boolean endsLine(String sql, int index) {
    return index == sql.length() || sql.charAt(index) == '\n' || sql.charAt(index) == '\r';
  }

  /** A tab or another control character would move the text away from the caret. */
  private static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    text.codePoints()
        .forEach(point -> shown.appendCodePoint(Character.isISOControl(point) ? ' ' : point));
    return shown.toString();
  }
}
