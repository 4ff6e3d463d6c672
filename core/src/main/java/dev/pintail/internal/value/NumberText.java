package dev.pintail.internal.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** The text of integers, decimals and floats. */
final class NumberText {
  /** Far more than any type holds. BigDecimal takes quadratic time over long texts. */
  private static final int MAX_EXACT_LENGTH = 1_000;

  private static final int MAX_SHORT_INTEGER_LENGTH = 18;
  private static final int MIN_PLAIN_EXPONENT = -4;
  private static final int MAX_PLAIN_EXPONENT = 15;

  private NumberText() {}

  static String formatDecimal(Type type, BigDecimal value) {
    String text = value.toPlainString();
    if (type.precision() > type.scale()) {
      return text;
    }
    return value.signum() < 0 ? "-" + text.substring(2) : text.substring(1);
  }

  /** Takes a Float or a Double. */
  static String formatFloat(Number number) {
    double value = number.doubleValue();
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    if (!Double.isFinite(value)) {
      return sign + (Double.isNaN(value) ? "nan" : "inf");
    }
    if (value == 0) {
      return sign + "0.0";
    }
    BigDecimal shortest = shortestDecimal(number);
    if (number instanceof Float single && isCloseCall(Math.abs(single), shortest.abs())) {
      shortest = shortestDecimal(value);
    }
    int exponent = exponent(shortest);
    if (exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT) {
      return plain(shortest);
    }
    int size = Math.abs(exponent);
    return mantissa(shortest) + (exponent < 0 ? "e-" : "e+") + (size < 10 ? "0" : "") + size;
  }

  /** The decimal with the fewest digits that reads back as this finite Float or Double. */
  static BigDecimal shortestDecimal(Number number) {
    boolean single = number instanceof Float;
    // Before JDK 19, Double.toString sometimes prints more digits than needed.
    String text =
        single
            ? NumberOutput.toString(number.floatValue(), true)
            : NumberOutput.toString(number.doubleValue(), true);
    BigDecimal digits = new BigDecimal(text).stripTrailingZeros();
    if (Math.abs(number.doubleValue()) < (single ? Float.MIN_NORMAL : Double.MIN_NORMAL)) {
      // Java's rules ask for two digits even where one is enough, as in 4.9E-324.
      BigDecimal oneDigit = digits.round(new MathContext(1));
      if (single
          ? oneDigit.floatValue() == number.floatValue()
          : oneDigit.doubleValue() == number.doubleValue()) {
        return oneDigit;
      }
    }
    return digits;
  }

  /**
   * Whether choosing the shortest digits of a float takes a tie-break. DuckDB then gives up, and
   * prints the digits of the equal double. Partition values and bucket hashes depend on the text.
   */
  private static boolean isCloseCall(float value, BigDecimal shortest) {
    BigDecimal exact = new BigDecimal((double) value);
    BigDecimal low = new BigDecimal(value - Math.ulp(Math.nextDown(value)) / 2.0);
    BigDecimal high = new BigDecimal(value + Math.ulp(value) / 2.0);
    for (BigDecimal edge : List.of(low, high)) {
      BigDecimal digits = edge.stripTrailingZeros();
      if (digits.compareTo(shortest) == 0 || digits.precision() < shortest.precision()) {
        return true;
      }
    }
    BigDecimal rival = exact.add(exact).subtract(shortest);
    return rival.subtract(shortest).abs().compareTo(shortest.ulp()) == 0
        && rival.compareTo(low) >= 0
        && rival.compareTo(high) <= 0;
  }

  /** The power of ten of the first digit. */
  static int exponent(BigDecimal value) {
    return value.precision() - value.scale() - 1;
  }

  static String mantissa(BigDecimal value) {
    return new BigDecimal(value.unscaledValue(), value.precision() - 1).toPlainString();
  }

  /** All the digits, with at least one after the point. */
  static String plain(BigDecimal value) {
    return value.scale() > 0 ? value.toPlainString() : value.toPlainString() + ".0";
  }

  static Object parseInteger(Type type, String text) {
    return isShortInteger(text)
        ? Numbers.fitInteger(type.kind(), Long.parseLong(text))
        : Numbers.fit(type, parseExact(text));
  }

  static BigDecimal parseExact(String text) {
    requireNumeral(text);
    if (text.length() > MAX_EXACT_LENGTH) {
      throw new Misfit("it is too long");
    }
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException hugeExponent) {
      throw Misfit.outOfRange();
    }
  }

  /** The nearest Float or Double, unless the number is too large or too small to have one. */
  static Object parseFloat(TypeKind kind, String text) {
    TextCursor cursor = new TextCursor(text);
    boolean negative = cursor.acceptMinus();
    double value;
    if (cursor.accept("nan")) {
      cursor.expectEnd();
      value = Math.copySign(Double.NaN, negative ? -1 : 1);
    } else if (cursor.accept("infinity") || cursor.accept("inf")) {
      cursor.expectEnd();
      value = negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    } else {
      requireNumeral(text);
      value = kind == TypeKind.FLOAT32 ? Float.parseFloat(text) : Double.parseDouble(text);
      if (Double.isInfinite(value) || (value == 0 && !isZero(text))) {
        throw Misfit.outOfRange();
      }
    }
    if (kind == TypeKind.FLOAT32) {
      return (float) value;
    }
    return value;
  }

  private static boolean isZero(String numeral) {
    return new TextCursor(numeral).takeUntil("eE").chars().noneMatch(c -> c >= '1' && c <= '9');
  }

  private static boolean isShortInteger(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    if (text.length() == start || text.length() > MAX_SHORT_INTEGER_LENGTH) {
      return false;
    }
    for (int i = start; i < text.length(); i++) {
      if (!TextCursor.isDigit(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  /** Java's parsers alone would also take hexadecimal, suffixes and the digits of other scripts. */
  private static void requireNumeral(String text) {
    TextCursor cursor = new TextCursor(text);
    cursor.acceptMinus();
    boolean hasWhole = skipDigits(cursor);
    boolean hasFraction = cursor.accept('.') && skipDigits(cursor);
    if (!hasWhole && !hasFraction) {
      throw cursor.expected("a digit");
    }
    if (cursor.accept("e")) {
      cursor.acceptMinus();
      if (!skipDigits(cursor)) {
        throw cursor.expected("a digit");
      }
    }
    cursor.expectEnd();
  }

  private static boolean skipDigits(TextCursor cursor) {
    boolean any = false;
    while (TextCursor.isDigit(cursor.peek())) {
      cursor.next();
      any = true;
    }
    return any;
  }
}
