package dev.pintail.load.internal.value;

import dev.pintail.model.Names;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the text of a cell looks like. */
public final class Cells {
  /** What to say of a text that {@link #isDamaged}. */
  public static final String WRONG_ENCODING =
      "This is not valid text in UTF-8, or in the encoding that was given. Give the file's"
          + " encoding, as in --encoding windows-1252, or save it as UTF-8.";

  private static final int MAX_SHOWN = 60;

  private static final Set<String> PLACEHOLDERS =
      Set.of(
          "null", "\\n", "na", "n/a", "n.a.", "none", "nil", "nat", "-", "--", "–", "—", "?",
          "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!");

  private Cells() {}

  /** Unlike {@link String#strip}, it also takes no-break spaces. */
  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  public static boolean isBlank(@Nullable String text) {
    return text == null || trim(text).isEmpty();
  }

  /** Whether people and programs write this for a missing value. */
  public static boolean isPlaceholder(String trimmed) {
    return PLACEHOLDERS.contains(Names.fold(trimmed));
  }

  /** Whether it is a number or a date, which names seldom are. */
  public static boolean isValue(String text) {
    String trimmed = trim(text);
    return Numerals.read(trimmed, LoadOptions.DecimalMark.POINT) != null
        || Numerals.read(trimmed, LoadOptions.DecimalMark.COMMA) != null
        || Moment.read(trimmed) != null;
  }

  /** Half a surrogate pair, which is also what an undecodable byte is read as. */
  public static boolean isDamaged(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
          return true;
        }
        i++;
      }
    }
    return false;
  }

  /** For a message. */
  public static String show(String text) {
    return text.codePointCount(0, text.length()) <= MAX_SHOWN
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN)) + "...'";
  }

  private static boolean isSpace(char c) {
    return c <= ' ' ? Character.isWhitespace(c) : c >= 0x80 && Character.isSpaceChar(c);
  }
}
