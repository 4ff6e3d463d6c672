package dev.pintail.sql.internal.syntax;

/** Shows a place in a statement, which starts on {@code firstLine} of its script. */
public final class Carets {
  private static final int MAX_CHARS_EACH_SIDE = 60;

  private Carets() {}

  public static int lineOf(String sql, int firstLine, int offset) {
    return firstLine + (int) sql.chars().limit(offset).filter(c -> c == '\n').count();
  }

  /** The line in which some characters start, and a line with carets under them. */
  public static String under(String sql, int firstLine, int start, int end) {
    int lineStart = sql.lastIndexOf('\n', start - 1) + 1;
    int next = sql.indexOf('\n', start);
    int lineEnd = next < 0 ? sql.length() : next;
    int from = wholeCharacter(sql, Math.max(lineStart, start - MAX_CHARS_EACH_SIDE));
    int to = wholeCharacter(sql, Math.min(lineEnd, start + MAX_CHARS_EACH_SIDE));
    String before =
        "LINE "
            + lineOf(sql, firstLine, start)
            + ": "
            + (from > lineStart ? "..." : "")
            + plain(sql, from, start);
    return before
        + plain(sql, start, to).stripTrailing()
        + (to < lineEnd ? "..." : "")
        + "\n"
        + " ".repeat(width(before))
        + "^".repeat(Math.max(1, width(plain(sql, start, Math.min(end, to)))));
  }

  private static int wholeCharacter(String text, int index) {
    return index < text.length() && Character.isLowSurrogate(text.charAt(index))
        ? index + 1
        : index;
  }

  /** A tab would move the carets, and other control characters could drive a terminal. */
  private static String plain(String text, int from, int to) {
    StringBuilder plain = new StringBuilder();
    text.substring(from, to)
        .chars()
        .forEach(c -> plain.append(Character.isISOControl(c) ? ' ' : (char) c));
    return plain.toString();
  }

  private static int width(String text) {
    return text.codePoints()
        .map(c -> Character.getType(c) == Character.NON_SPACING_MARK ? 0 : isWide(c) ? 2 : 1)
        .sum();
  }

  /** The scripts of East Asia, and emoji. */
  private static boolean isWide(int c) {
    return (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
  }
}
