package dev.pintail.spark.internal.types;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the values that {@link Values} lists and those inside Spark's rows. Nothing is
 * ever rounded.
 */
public final class SparkValues {
  private SparkValues() {}

  public static @Nullable Object toSpark(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN, INT32, INT64, UINT32, UINT16, FLOAT32, FLOAT64, BLOB, GEOMETRY, NULL -> value;
      case INT8 -> (Object) ((Integer) value).byteValue();
      case INT16, UINT8 -> (Object) ((Integer) value).shortValue();
      case UINT64, INT128, UINT128 -> wideInteger(type, (BigInteger) value);
      case DECIMAL -> Decimal.apply((BigDecimal) value, type.precision(), type.scale());
      case DATE -> (Object) (int) Ticks.of((LocalDate) value);
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS ->
          (Object) Ticks.of(TypeKind.TIMESTAMP, Ticks.asUtc((LocalDateTime) value));
      case TIMESTAMPTZ -> (Object) Ticks.of(TypeKind.TIMESTAMPTZ, (Instant) value);
      case VARCHAR, JSON -> UTF8String.fromString((String) value);
      case UUID, TIME, TIME_NS, TIMETZ, TIMESTAMP_NS, TIMESTAMPTZ_NS, INTERVAL ->
          UTF8String.fromString(ValueText.format(type, value));
      case VARIANT -> throw variantOutsideFile();
      case LIST -> array(type.fieldType(0), (List<?>) value);
      case MAP ->
          new ArrayBasedMapData(
              array(type.fieldType(0), ((Map<?, ?>) value).keySet()),
              array(type.fieldType(1), ((Map<?, ?>) value).values()));
      case STRUCT ->
          new GenericInternalRow(
              type.fields().stream()
                  .map(field -> toSpark(field.type(), ((Map<?, ?>) value).get(field.name())))
                  .toArray());
    };
  }

  /** A value of a Spark row or array. */
  public static @Nullable Object get(SpecializedGetters from, int index, Type type) {
    return from.isNullAt(index) ? null : toLake(type, from.get(index, SparkTypes.toSpark(type)));
  }

  /**
   * The inverse of {@link #toSpark}.
   *
   * @throws LakeException if the type cannot hold the value
   */
  public static Object toLake(Type type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN, INT32, INT64, FLOAT32, FLOAT64, NULL -> value;
      case INT8, INT16 -> (Object) ((Number) value).intValue();
      case UINT8, UINT16, UINT32, BLOB, GEOMETRY -> Values.coerce(type, value);
      case UINT64, INT128, UINT128, DECIMAL ->
          Values.coerce(type, ((Decimal) value).toJavaBigDecimal());
      case DATE -> Values.coerce(type, Ticks.toDate((Integer) value));
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS ->
          Values.coerce(type, Ticks.withoutZone(Ticks.toInstant(TypeKind.TIMESTAMP, (Long) value)));
      case TIMESTAMPTZ -> Values.coerce(type, Ticks.toInstant(TypeKind.TIMESTAMPTZ, (Long) value));
      case VARCHAR -> requireUtf8((UTF8String) value).toString();
      case JSON -> Values.coerce(type, requireUtf8((UTF8String) value).toString());
      case UUID, TIME, TIME_NS, TIMETZ, TIMESTAMP_NS, TIMESTAMPTZ_NS, INTERVAL ->
          ValueText.parse(type, requireUtf8((UTF8String) value).toString());
      case VARIANT -> throw variantOutsideFile();
      case LIST -> list(type.fieldType(0), (ArrayData) value);
      case MAP -> map(type, (MapData) value);
      case STRUCT -> struct(type, (InternalRow) value);
    };
  }

  /**
   * Spark lets a string hold any bytes, but other readers refuse a whole file for one such string.
   */
  public static UTF8String requireUtf8(UTF8String text) {
    if (!text.isValid()) {
      throw ErrorCode.INVALID_VALUE.error(
          "A string is not valid UTF-8. Store it as BINARY, or repair it with make_valid_utf8.");
    }
    return text;
  }

  private static Decimal wideInteger(Type type, BigInteger value) {
    BigDecimal exact = new BigDecimal(value);
    if (exact.precision() > Type.MAX_PRECISION) {
      throw ErrorCode.UNSUPPORTED.error(
          "The %s value %s has more than the 38 digits that Spark holds. Read this column with the"
              + " embedded engine.",
          type, value);
    }
    return Decimal.apply(exact, ((DecimalType) SparkTypes.toSpark(type)).precision(), 0);
  }

  private static ArrayData array(Type element, Collection<?> values) {
    return new GenericArrayData(values.stream().map(value -> toSpark(element, value)).toArray());
  }

  private static List<@Nullable Object> list(Type element, ArrayData array) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < array.numElements(); i++) {
      values.add(get(array, i, element));
    }
    return values;
  }

  private static Object map(Type type, MapData map) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < map.numElements(); i++) {
      entries.put(
          get(map.keyArray(), i, type.fieldType(0)), get(map.valueArray(), i, type.fieldType(1)));
    }
    return entries;
  }

  private static Object struct(Type type, InternalRow row) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Field field : type.fields()) {
      fields.put(field.name(), get(row, fields.size(), field.type()));
    }
    return fields;
  }

  private static LakeException variantOutsideFile() {
    return ErrorCode.UNSUPPORTED.error(
        "Spark supports a variant only in a data file, and not as an inlined value or a default.");
  }
}
