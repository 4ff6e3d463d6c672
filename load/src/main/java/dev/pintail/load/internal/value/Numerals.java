package dev.pintail.load.internal.value;

import dev.pintail.load.internal.value.LoadOptions.DecimalMark;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them. */
public final class Numerals {
  /** The longest double has 309 digits before its point. */
  private static final int MAX_LENGTH = 400;

  private static final int SAFE_DOUBLE_DIGITS = 15;
  private static final int SAFE_DOUBLE_EXPONENT = 290;

  private static final Pattern WITH_POINT = pattern("\\.", ",");
  private static final Pattern WITH_COMMA = pattern(",", "\\.");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
  private static final Pattern ZERO_PADDED = Pattern.compile("\\D?0\\d.*");

  private Numerals() {}

  /** Null if the text is no number with this mark. */
  static @Nullable BigDecimal read(String text, DecimalMark mark) {
    String withPoint = text.replace(',', '.');
    if (isPlain(withPoint)) {
      int point = withPoint.indexOf('.');
      if (point < 0 || (text.charAt(point) == '.') == (mark == DecimalMark.POINT)) {
        return new BigDecimal(withPoint);
      }
      if (text.length() - point != ".000".length()) {
        return null;
      }
    }
    if (text.length() > MAX_LENGTH) {
      return null;
    }
    Matcher parts = (mark == DecimalMark.POINT ? WITH_POINT : WITH_COMMA).matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String before = parts.group("before");
    String after = parts.group("after");
    String fraction = parts.group("fraction");
    if ((parts.group("whole").isEmpty() && fraction == null)
        || before.equals("(") != after.equals(")")
        || (after.equals("-") && !before.isEmpty())) {
      return null;
    }
    StringBuilder digits = new StringBuilder();
    parts.group("whole").chars().filter(Numerals::isDigit).forEach(digits::appendCodePoint);
    if (fraction != null) {
      digits.append('.').append(fraction);
    }
    BigDecimal number = new BigDecimal(digits.append(parts.group("exponent")).toString());
    return before.equals("+") || (before + after).isEmpty() ? number : number.negate();
  }

  /** Digits, with at most a minus before them and one point among them. */
  static boolean isPlain(String text) {
    int first = text.startsWith("-") ? 1 : 0;
    boolean point = false;
    for (int i = first; i < text.length(); i++) {
      if (!isDigit(text.charAt(i))) {
        if (text.charAt(i) != '.' || point || i == first || i == text.length() - 1) {
          return false;
        }
        point = true;
      }
    }
    return text.length() > first && text.length() <= MAX_LENGTH;
  }

  static boolean isZeroPadded(String text) {
    int zero = text.indexOf('0');
    return zero >= 0
        && zero <= 1
        && text.indexOf('.') != zero + 1
        && !text.startsWith(".")
        && !text.startsWith(",")
        && ZERO_PADDED.matcher(text).matches();
  }

  public static boolean isNotFinite(String text) {
    return NOT_FINITE.matcher(text).matches();
  }

  /** Whether the nearest double agrees with the number in every digit that it has. */
  static boolean fitsDouble(BigDecimal number) {
    return (number.precision() <= SAFE_DOUBLE_DIGITS
            && Math.abs(number.scale()) < SAFE_DOUBLE_EXPONENT)
        || agrees(number, Double.parseDouble(number.toString()));
  }

  static boolean agrees(BigDecimal number, double nearest) {
    BigDecimal lastDigit = number.stripTrailingZeros().ulp();
    return Double.isFinite(nearest)
        && new BigDecimal(nearest).subtract(number).abs().compareTo(lastDigit) < 0;
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  /**
   * Groups of three, or in India of two and then three; accountants' brackets and trailing minus.
   */
  private static Pattern pattern(String mark, String otherMark) {
    String indianGap = otherMark.equals(",") ? "," : "(?!)";
    return Pattern.compile(
        "(?<before>[-+−(]?)(?<whole>\\d*|[1-9]\\d{0,2}(?<gap>[%s\\h'’])\\d{3}(?:\\k<gap>\\d{3})*|[1-9]\\d?(?:%s\\d{2})+%s\\d{3})(?:%s(?<fraction>\\d+))?(?<exponent>(?:[eE][-+]?\\d{1,3})?)(?<after>[-)]?)"
            .formatted(otherMark, indianGap, indianGap, mark));
  }
}
