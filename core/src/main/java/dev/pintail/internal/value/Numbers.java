package dev.pintail.internal.value;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Fits exact numbers into the integer and decimal types, without rounding. */
public final class Numbers {
  private static final int MAX_INTEGER_DIGITS = 39;

  private Numbers() {}

  static Object fitInteger(TypeKind kind, long value) {
    int significantBits = Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value);
    requireRange(kind, value < 0, significantBits);
    return switch (kind) {
      case INT64, UINT32 -> Long.valueOf(value);
      case UINT64, INT128, UINT128 -> BigInteger.valueOf(value);
      default -> Integer.valueOf((int) value);
    };
  }

  /** The value in the class of an integer or decimal type. */
  public static Object fit(Type type, BigDecimal value) {
    if (type.kind() == TypeKind.DECIMAL) {
      return rescale(value, type.precision() - type.scale(), type.scale());
    }
    BigInteger whole = rescale(value, MAX_INTEGER_DIGITS, 0).unscaledValue();
    if (whole.bitLength() < Long.SIZE) {
      return fitInteger(type.kind(), whole.longValue());
    }
    requireRange(type.kind(), whole.signum() < 0, whole.bitLength());
    return whole;
  }

  /** The exact value of a finite number; other subclasses of Number are refused. */
  public static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof BigInteger integer) {
      return new BigDecimal(integer);
    }
    if (number instanceof Double || number instanceof Float) {
      if (!Double.isFinite(number.doubleValue())) {
        throw Misfit.outOfRange();
      }
      return new BigDecimal(number.doubleValue());
    }
    if (isPrimitiveInteger(number)) {
      return BigDecimal.valueOf(number.longValue());
    }
    // Counters and lazily parsed numbers tell their exact value only as text.
    return NumberText.parseExact(number.toString());
  }

  static boolean isPrimitiveInteger(Number number) {
    return number instanceof Integer
        || number instanceof Long
        || number instanceof Short
        || number instanceof Byte;
  }

  private static void requireRange(TypeKind kind, boolean negative, int significantBits) {
    boolean fits =
        kind.isUnsigned()
            ? !negative && significantBits <= kind.integerBits()
            : significantBits < kind.integerBits();
    if (!fits) {
      throw Misfit.outOfRange();
    }
  }

  private static BigDecimal rescale(BigDecimal value, int integerDigits, int scale) {
    if (value.signum() == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    // Checked first, because rescaling 1e999999999 would spell out all its digits.
    long magnitude = (long) value.precision() - value.scale();
    if (magnitude > integerDigits) {
      throw Misfit.outOfRange();
    }
    if (magnitude <= -scale) {
      throw Misfit.losesDigits();
    }
    try {
      return value.setScale(scale, RoundingMode.UNNECESSARY);
    } catch (ArithmeticException inexact) {
      throw Misfit.losesDigits();
    }
  }
}
