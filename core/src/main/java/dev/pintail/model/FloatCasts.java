package dev.pintail.model;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Converts exact numbers to floats in the same steps as DuckDB. Several steps round, so the result
 * is not always the nearest float, and Java's own conversions would differ in the last bit.
 */
final class FloatCasts {
  private static final int MAX_LONG_PRECISION = 18;
  private static final BigInteger MAX_EXACT_IN_FLOAT = BigInteger.ONE.shiftLeft(24);
  private static final BigInteger MAX_EXACT_IN_DOUBLE = BigInteger.ONE.shiftLeft(53);
  private static final BigInteger LOW_WORD = BigInteger.ONE.shiftLeft(64).subtract(BigInteger.ONE);

  private FloatCasts() {}

  static double toDouble(Type from, BigDecimal value) {
    BigInteger unscaled = value.unscaledValue();
    BigInteger unit = BigInteger.TEN.pow(from.scale());
    if (from.scale() == 0 || unscaled.abs().compareTo(MAX_EXACT_IN_DOUBLE) <= 0) {
      return integerToDouble(from, unscaled) / unit.doubleValue();
    }
    BigInteger[] parts = unscaled.divideAndRemainder(unit);
    return integerToDouble(from, parts[0]) + integerToDouble(from, parts[1]) / unit.doubleValue();
  }

  static float toFloat(Type from, BigDecimal value) {
    BigInteger unscaled = value.unscaledValue();
    BigInteger unit = BigInteger.TEN.pow(from.scale());
    float divisor = (float) unit.doubleValue();
    if (from.scale() == 0 || unscaled.abs().compareTo(MAX_EXACT_IN_FLOAT) <= 0) {
      return integerToFloat(from, unscaled) / divisor;
    }
    BigInteger[] parts = unscaled.divideAndRemainder(unit);
    return integerToFloat(from, parts[0]) + integerToFloat(from, parts[1]) / divisor;
  }

  private static float integerToFloat(Type from, BigInteger value) {
    return takesTwoWords(from) ? (float) integerToDouble(from, value) : value.floatValue();
  }

  private static double integerToDouble(Type from, BigInteger value) {
    if (!takesTwoWords(from)) {
      return value.doubleValue();
    }
    BigInteger high = value.shiftRight(64);
    if (value.signum() < 0 && high.bitLength() == 0) {
      return -value.not().doubleValue() - 1;
    }
    return value.and(LOW_WORD).doubleValue() + high.doubleValue() * 0x1p64;
  }

  private static boolean takesTwoWords(Type type) {
    return type.kind().integerBits() > Long.SIZE || type.precision() > MAX_LONG_PRECISION;
  }
}
