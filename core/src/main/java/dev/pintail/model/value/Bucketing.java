package dev.pintail.model.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.codec.digest.MurmurHash3.hash32x86;

import dev.pintail.internal.value.NestedPrinter;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;

/**
 * The hash behind the {@code bucket(N)} partition transform, whose value is {@code (hash &
 * Integer.MAX_VALUE) % N}. It is 32-bit Murmur3 as in Iceberg, but over other bytes for decimals,
 * UUIDs and nanoseconds.
 */
public final class Bucketing {
  /** DuckDB keeps a decimal of more digits in 128 bits. */
  static final int MAX_LONG_PRECISION = 18;

  private static final int OFFSET_BITS = 24;

  private Bucketing() {}

  /**
   * The hash of a value of the type.
   *
   * @throws LakeException with {@link ErrorCode#UNSUPPORTED} for a variant, whose hash is that of
   *     its decoded text
   */
  public static int hash(Type type, Object value) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> hashLong((Boolean) value ? 1 : 0);
      case INT8, INT16, INT32, INT64 -> hashLong(((Number) value).longValue());
      case FLOAT32, FLOAT64 -> hashDouble(((Number) value).doubleValue());
      case DECIMAL ->
          type.precision() <= MAX_LONG_PRECISION
              ? hashLong(((BigDecimal) value).unscaledValue().longValueExact())
              : hashText(ValueText.format(type, value));
      case DATE -> hashLong(Ticks.of((LocalDate) value));
      case TIME, TIME_NS -> hashLong(Ticks.of(kind, (LocalTime) value));
      case TIMETZ -> hashLong(pack((OffsetTime) value));
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS ->
          hashLong(Ticks.of(kind, Ticks.asUtc((LocalDateTime) value)));
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> hashLong(Ticks.of(kind, (Instant) value));
      case BLOB, GEOMETRY -> hash32x86((byte[]) value);
      case VARCHAR, JSON, UUID, INTERVAL, INT128, UINT8, UINT16, UINT32, UINT64, UINT128 ->
          hashText(ValueText.format(type, value));
      case STRUCT, LIST, MAP, VARIANT, NULL -> {
        if (!type.isNested()
            || type.contains(leaf -> leaf == TypeKind.VARIANT || leaf == TypeKind.GEOMETRY)) {
          throw ErrorCode.UNSUPPORTED.error("Values of type %s cannot be put in buckets.", type);
        }
        yield hashText(NestedPrinter.DUCKDB_1.format(type, value));
      }
    };
  }

  /** The hash of a signed integer, or of a count of days or ticks. */
  public static int hashLong(long value) {
    return hash32x86(
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array());
  }

  private static int hashDouble(double value) {
    return hashLong(value == 0 ? 0 : Double.doubleToRawLongBits(value));
  }

  private static int hashText(String text) {
    return hash32x86(text.getBytes(UTF_8));
  }

  /** DuckDB's layout: microseconds, above an offset that counts down from the widest. */
  private static long pack(OffsetTime time) {
    return Ticks.of(TypeKind.TIMETZ, time.toLocalTime()) << OFFSET_BITS
        | (Ticks.MAX_OFFSET_SECONDS - time.getOffset().getTotalSeconds());
  }
}
