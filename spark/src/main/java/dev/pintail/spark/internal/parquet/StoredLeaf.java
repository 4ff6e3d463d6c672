package dev.pintail.spark.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.Interval;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import dev.pintail.model.value.Widening;
import dev.pintail.spark.internal.types.SparkTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.UUID;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * What a leaf column of a Parquet file holds, which may differ from the table's type today.
 *
 * @param tick the kind whose ticks a time or timestamp is counted in
 */
record StoredLeaf(PrimitiveType parquet, Type type, TypeKind tick) {
  static StoredLeaf of(PrimitiveType parquet) {
    LogicalTypeAnnotation logical = parquet.getLogicalTypeAnnotation();
    TypeKind tick = TypeKind.TIMESTAMP;
    TypeKind kind;
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return new StoredLeaf(
          parquet, Type.decimal(decimal.getPrecision(), decimal.getScale()), tick);
    } else if (logical instanceof IntLogicalTypeAnnotation integer) {
      kind = TypeKind.valueOf((integer.isSigned() ? "INT" : "UINT") + integer.getBitWidth());
    } else if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
      tick = tickOf(timestamp.getUnit());
      TypeKind zoned =
          tick == TypeKind.TIMESTAMP_NS ? TypeKind.TIMESTAMPTZ_NS : TypeKind.TIMESTAMPTZ;
      kind = timestamp.isAdjustedToUTC() ? zoned : tick;
    } else if (logical instanceof TimeLogicalTypeAnnotation time) {
      tick = tickOf(time.getUnit());
      kind = tick == TypeKind.TIMESTAMP_NS ? TypeKind.TIME_NS : TypeKind.TIME;
    } else if (logical instanceof DateLogicalTypeAnnotation) {
      kind = TypeKind.DATE;
    } else if (logical instanceof UUIDLogicalTypeAnnotation) {
      kind = TypeKind.UUID;
    } else if (logical instanceof IntervalLogicalTypeAnnotation) {
      kind = TypeKind.INTERVAL;
    } else if (logical instanceof StringLogicalTypeAnnotation
        || logical instanceof JsonLogicalTypeAnnotation
        || logical instanceof EnumLogicalTypeAnnotation) {
      kind = TypeKind.VARCHAR;
    } else {
      kind =
          switch (parquet.getPrimitiveTypeName()) {
            case BOOLEAN -> TypeKind.BOOLEAN;
            case INT32 -> TypeKind.INT32;
            case INT64 -> TypeKind.INT64;
            case FLOAT -> TypeKind.FLOAT32;
            case DOUBLE -> TypeKind.FLOAT64;
            case INT96 -> TypeKind.TIMESTAMP;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> TypeKind.BLOB;
          };
    }
    return new StoredLeaf(parquet, Type.of(kind), tick);
  }

  private static TypeKind tickOf(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> TypeKind.TIMESTAMP_MS;
      case MICROS -> TypeKind.TIMESTAMP;
      case NANOS -> TypeKind.TIMESTAMP_NS;
    };
  }

  /**
   * Whether Spark's decoder gives exactly the values of the target, as {@link SparkTypes} maps it.
   */
  boolean decodesAs(Type target) {
    TypeKind kind = type.kind();
    return switch (target.kind()) {
      case BOOLEAN, FLOAT32, DECIMAL, DATE -> type.equals(target);
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32 ->
          kind.isInteger() && (type.equals(target) || Widening.isAllowed(type, target));
      case FLOAT64 -> kind.isFloat();
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS -> kind == TypeKind.TIMESTAMP;
      case TIMESTAMPTZ -> kind == TypeKind.TIMESTAMPTZ && tick == TypeKind.TIMESTAMP;
      case VARCHAR, JSON -> kind == TypeKind.VARCHAR;
      default -> false;
    };
  }

  /**
   * The column with nothing to tell what its numbers or bytes mean, so that Spark leaves them as
   * they are.
   */
  PrimitiveType raw() {
    return type.kind() == TypeKind.DECIMAL
        ? parquet
        : new PrimitiveType(
            parquet.getRepetition(),
            parquet.getPrimitiveTypeName(),
            parquet.getTypeLength(),
            parquet.getName());
  }

  DataType rawSparkType() {
    if (type.kind() == TypeKind.DECIMAL) {
      return SparkTypes.toSpark(type);
    }
    return switch (parquet.getPrimitiveTypeName()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INT32 -> DataTypes.IntegerType;
      case INT64 -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case INT96 -> DataTypes.TimestampType;
      case BINARY, FIXED_LEN_BYTE_ARRAY -> DataTypes.BinaryType;
    };
  }

  /** A value of a column that was read as {@link #raw}. */
  Object valueAt(ColumnVector raw, int row) {
    if (type.kind() == TypeKind.DECIMAL) {
      return raw.getDecimal(row, type.precision(), type.scale()).toJavaBigDecimal();
    }
    return decode(
        switch (parquet.getPrimitiveTypeName()) {
          case BOOLEAN -> (Object) raw.getBoolean(row);
          case INT32 -> (Object) raw.getInt(row);
          case INT64, INT96 -> (Object) raw.getLong(row);
          case FLOAT -> (Object) raw.getFloat(row);
          case DOUBLE -> (Object) raw.getDouble(row);
          case BINARY, FIXED_LEN_BYTE_ARRAY -> raw.getBinary(row);
        });
  }

  /** The value that a number or some bytes stand for. */
  Object decode(Object physical) {
    return switch (type.kind()) {
      case UINT32 -> (Object) Integer.toUnsignedLong((Integer) physical);
      case UINT64 -> new BigInteger(Long.toUnsignedString((Long) physical));
      case DECIMAL ->
          new BigDecimal(
              physical instanceof byte[] bytes
                  ? new BigInteger(bytes)
                  : BigInteger.valueOf(((Number) physical).longValue()),
              type.scale());
      case DATE -> Ticks.toDate((Integer) physical);
      case TIME, TIME_NS -> Ticks.toTime(tick, ((Number) physical).longValue());
      case TIMESTAMP, TIMESTAMP_MS, TIMESTAMP_NS ->
          Ticks.withoutZone(Ticks.toInstant(tick, (Long) physical));
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> Ticks.toInstant(tick, (Long) physical);
      case VARCHAR -> new String((byte[]) physical, UTF_8);
      case UUID -> {
        ByteBuffer halves = ByteBuffer.wrap((byte[]) physical);
        yield new UUID(halves.getLong(), halves.getLong());
      }
      case INTERVAL -> {
        ByteBuffer parts = ByteBuffer.wrap((byte[]) physical).order(ByteOrder.LITTLE_ENDIAN);
        yield new Interval(
            parts.getInt(), parts.getInt(), Integer.toUnsignedLong(parts.getInt()) * 1_000);
      }
      default -> physical;
    };
  }

  /**
   * Turns a decoded value into one of the column's type. Some types are stored as another, and some
   * have been widened since.
   */
  Object convert(Object value, Type target, ZoneId zone) {
    TypeKind kind = target.kind();
    if (value instanceof byte[] bytes) {
      return kind == TypeKind.VARCHAR || kind == TypeKind.JSON
          ? new String(bytes, UTF_8)
          : kind == TypeKind.GEOMETRY ? bytes : Widening.apply(type, target, bytes, zone);
    }
    if (value instanceof String text) {
      return kind == TypeKind.BLOB ? text.getBytes(UTF_8) : ValueText.parse(target, text);
    }
    if (value instanceof Number && kind.isInteger()) {
      return Values.coerce(target, value instanceof Double number ? new BigDecimal(number) : value);
    }
    if (value instanceof LocalTime time && kind != TypeKind.JSON) {
      return kind == TypeKind.TIMETZ ? time.atOffset(ZoneOffset.UTC) : time;
    }
    if (value instanceof Instant instant && kind != TypeKind.JSON) {
      return kind.isZonedTimestamp() ? instant : Ticks.withoutZone(instant);
    }
    if (type.kind() == TypeKind.TIMESTAMP_NS && kind == TypeKind.TIMESTAMPTZ) {
      return Widening.apply(
          Type.TIMESTAMP, target, Widening.apply(type, Type.TIMESTAMP, value, zone), zone);
    }
    return value instanceof LocalDateTime
            && (kind == TypeKind.TIMESTAMP_S || kind == TypeKind.TIMESTAMP_MS)
        ? value
        : Widening.apply(type, target, value, zone);
  }
}
