package dev.pintail.internal.value;

import dev.pintail.model.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Converts exact numbers to floats as DuckDB does. That is the nearest float, except for 128-bit
 * integers, which it converts word by word, rounding at each step.
 */
public final class FloatCasts {
  private static final int MAX_LONG_PRECISION = 18;
  private static final BigInteger LOW_WORD = BigInteger.ONE.shiftLeft(64).subtract(BigInteger.ONE);

  private FloatCasts() {}

  public static double toDouble(Type from, BigDecimal value) {
    if (!isTwoWordInteger(from)) {
      return value.doubleValue();
    }
    BigInteger whole = value.unscaledValue();
    BigInteger high = whole.shiftRight(64);
    if (whole.signum() < 0 && high.bitLength() == 0) {
      return -whole.not().doubleValue() - 1;
    }
    return whole.and(LOW_WORD).doubleValue() + high.doubleValue() * 0x1p64;
  }

  public static float toFloat(Type from, BigDecimal value) {
    return isTwoWordInteger(from) ? (float) toDouble(from, value) : value.floatValue();
  }

  private static boolean isTwoWordInteger(Type type) {
    return type.kind().integerBits() > Long.SIZE
        || (type.precision() > MAX_LONG_PRECISION && type.scale() == 0);
  }
}
