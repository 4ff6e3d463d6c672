package dev.pintail.spark.internal.parquet;

import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** The schema of a new file, with each column's id as its field id. */
final class ParquetSchema {
  static final int WIDE_BYTES = 16;

  private ParquetSchema() {}

  static MessageType of(List<Column> columns) {
    return new MessageType("duckdb_schema", fields(columns));
  }

  private static List<org.apache.parquet.schema.Type> fields(List<Column> columns) {
    return columns.stream()
        .map(column -> field(column, column.name(), Repetition.OPTIONAL))
        .toList();
  }

  private static org.apache.parquet.schema.Type field(
      Column column, String name, Repetition repetition) {
    List<Column> parts = column.children();
    org.apache.parquet.schema.Type field =
        switch (column.type().kind()) {
          case STRUCT -> new GroupType(repetition, name, fields(parts));
          case LIST ->
              Types.buildGroup(repetition)
                  .as(LogicalTypeAnnotation.listType())
                  .addField(
                      new GroupType(
                          Repetition.REPEATED,
                          "list",
                          field(parts.get(0), "element", Repetition.OPTIONAL)))
                  .named(name);
          case MAP ->
              Types.buildGroup(repetition)
                  .as(LogicalTypeAnnotation.mapType())
                  .addField(
                      new GroupType(
                          Repetition.REPEATED,
                          "key_value",
                          field(parts.get(0), "key", Repetition.REQUIRED),
                          field(parts.get(1), "value", Repetition.OPTIONAL)))
                  .named(name);
          case VARIANT ->
              Types.buildGroup(repetition)
                  .as(LogicalTypeAnnotation.variantType((byte) 1))
                  .addFields(
                      Types.required(PrimitiveTypeName.BINARY).named("metadata"),
                      Types.required(PrimitiveTypeName.BINARY).named("value"))
                  .named(name);
          default ->
              Types.primitive(physical(column.type()), repetition)
                  .length(
                      physical(column.type()) == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                          ? WIDE_BYTES
                          : 0)
                  .as(logical(column.type()))
                  .named(name);
        };
    return field.withId(Math.toIntExact(column.id()));
  }

  private static PrimitiveTypeName physical(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
      case INT8, INT16, INT32, UINT8, UINT16, UINT32, DATE, NULL -> PrimitiveTypeName.INT32;
      case INT64,
          UINT64,
          TIME,
          TIME_NS,
          TIMESTAMP,
          TIMESTAMP_S,
          TIMESTAMP_MS,
          TIMESTAMP_NS,
          TIMESTAMPTZ,
          TIMESTAMPTZ_NS ->
          PrimitiveTypeName.INT64;
      case FLOAT32 -> PrimitiveTypeName.FLOAT;
      case FLOAT64 -> PrimitiveTypeName.DOUBLE;
      case DECIMAL ->
          type.precision() <= Decimal.MAX_INT_DIGITS()
              ? PrimitiveTypeName.INT32
              : type.precision() <= Decimal.MAX_LONG_DIGITS()
                  ? PrimitiveTypeName.INT64
                  : PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      case INT128, UINT128, UUID -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      default -> PrimitiveTypeName.BINARY;
    };
  }

  private static @Nullable LogicalTypeAnnotation logical(Type type) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 ->
          LogicalTypeAnnotation.intType(kind.integerBits(), !kind.isUnsigned());
      case INT128, UINT128 -> LogicalTypeAnnotation.decimalType(0, Type.MAX_PRECISION);
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
      case DATE -> LogicalTypeAnnotation.dateType();
      case TIME -> LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS);
      case TIME_NS -> LogicalTypeAnnotation.timeType(false, TimeUnit.NANOS);
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMPTZ ->
          LogicalTypeAnnotation.timestampType(kind.isZonedTimestamp(), TimeUnit.MICROS);
      case TIMESTAMP_MS -> LogicalTypeAnnotation.timestampType(false, TimeUnit.MILLIS);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          LogicalTypeAnnotation.timestampType(kind.isZonedTimestamp(), TimeUnit.NANOS);
      // Parquet's own interval and time would lose microseconds, signs and offsets. Readers cast
      // the text back.
      case VARCHAR, INTERVAL, TIMETZ -> LogicalTypeAnnotation.stringType();
      case JSON -> LogicalTypeAnnotation.jsonType();
      case UUID -> LogicalTypeAnnotation.uuidType();
      case GEOMETRY -> LogicalTypeAnnotation.geometryType(null);
      default -> null;
    };
  }
}
