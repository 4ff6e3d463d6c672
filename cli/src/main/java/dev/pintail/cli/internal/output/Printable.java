package dev.pintail.cli.internal.output;

import java.util.HexFormat;
import org.jline.utils.AttributedString;
import org.jline.utils.WCWidth;

/** Text that is safe to send to a terminal, and the room that it takes there. */
public final class Printable {
  private Printable() {}

  /** Spells out every character that could move the cursor or turn the line around. */
  public static String line(String text) {
    return escape(text, "");
  }

  /** The same, but line feeds and tabs stay. */
  public static String lines(String text) {
    return escape(text, "\n\t");
  }

  private static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** In terminal columns, of which a Chinese character takes two and an accent none. */
  static int width(String line) {
    int width = 0;
    for (int i = 0; i < line.length(); ) {
      int character = line.codePointAt(i);
      width += character < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(character));
      i += Character.charCount(character);
    }
    return width;
  }

  /** The start of the line and an ellipsis, in at most this many columns. */
  static String shorten(String line, int columns) {
    return new AttributedString(line).columnSubSequence(0, columns - 1) + "…";
  }

  private static String escape(String text, String kept) {
    int first = 0;
    while (first < text.length() && !isControl(text.charAt(first))) {
      first++;
    }
    if (first == text.length()) {
      return text;
    }
    StringBuilder safe = new StringBuilder().append(text, 0, first);
    for (int i = first; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!isControl(c) || kept.indexOf(c) >= 0) {
        safe.append(c);
      } else {
        safe.append(
            switch (c) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              case '\t' -> "\\t";
              default -> "\\u" + HexFormat.of().toHexDigits(c);
            });
      }
    }
    return safe.toString();
  }
}
