package dev.pintail.internal.value;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;

/**
 * The reason why a value does not fit a type. The public methods, which know the whole value and
 * the whole type, turn it into a {@link LakeException}.
 */
public final class Misfit extends RuntimeException {
  private static final int MAX_SHOWN_LENGTH = 120;

  /** Takes a clause that can follow a colon. */
  public Misfit(String reason) {
    super(reason, null, false, false);
  }

  public static Misfit outOfRange() {
    return new Misfit("it is out of range");
  }

  public static Misfit losesDigits() {
    return new Misfit("it has more fraction digits than the type holds");
  }

  /** The same reason, for the nested value that holds the offending part. */
  Misfit within(String part) {
    return new Misfit("in " + part + ", " + getMessage());
  }

  public LakeException toException(Object value, Type type) {
    return ErrorCode.INVALID_VALUE.error(
        "%s is not a valid %s: %s.", show(value), type, getMessage());
  }

  /** The value as a message shows it. */
  static String show(Object value) {
    if (value.getClass().isArray()) {
      return "A " + value.getClass().getSimpleName();
    }
    String text = value.toString();
    if (text.length() > MAX_SHOWN_LENGTH) {
      boolean splitsPair = Character.isLowSurrogate(text.charAt(MAX_SHOWN_LENGTH));
      text = text.substring(0, MAX_SHOWN_LENGTH - (splitsPair ? 1 : 0)) + "...";
    }
    return value instanceof CharSequence ? "'" + text + "'" : text;
  }
}
