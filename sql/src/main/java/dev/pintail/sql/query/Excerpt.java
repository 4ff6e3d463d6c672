package dev.pintail.sql.query;

import dev.pintail.model.LakeException;
import dev.pintail.sql.syntax.ParsedStatement;

/** The line of a statement in which an error lies, with carets under the place. */
public final class Excerpt extends RuntimeException {
  private static final int MAX_CHARS_EACH_SIDE = 60;

  private final int line;

  /** It is the cause of the error that shows it, so that programs can ask for the line. */
  Excerpt(ParsedStatement statement, Span span, LakeException cause) {
    super("The error is placed in its statement", cause, false, false);
    this.line =
        statement.line()
            + (int) span.sql().chars().limit(span.start()).filter(c -> c == '\n').count();
  }

  /** The line of its script on which a statement failed. */
  public static int lineOf(LakeException failure, ParsedStatement statement) {
    return failure.getCause() instanceof Excerpt excerpt ? excerpt.line : statement.line();
  }

  String show(Span span) {
    String sql = span.sql();
    int lineStart = sql.lastIndexOf('\n', span.start() - 1) + 1;
    int next = sql.indexOf('\n', span.start());
    int lineEnd = next < 0 ? sql.length() : next;
    int from = wholeCharacter(sql, Math.max(lineStart, span.start() - MAX_CHARS_EACH_SIDE));
    int to = wholeCharacter(sql, Math.min(lineEnd, span.start() + MAX_CHARS_EACH_SIDE));
    String before =
        "LINE " + line + ": " + (from > lineStart ? "..." : "") + plain(sql, from, span.start());
    return before
        + plain(sql, span.start(), to).stripTrailing()
        + (to < lineEnd ? "..." : "")
        + "\n"
        + " ".repeat(width(before))
        + "^".repeat(Math.max(1, width(plain(sql, span.start(), Math.min(span.end(), to)))));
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
