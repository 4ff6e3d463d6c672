package dev.pintail.spark.internal.types;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The Spark type of each lake type, and back. */
public final class SparkTypes {
  private SparkTypes() {}

  /** A type that Spark lacks becomes a wider one or, failing that, its text form. */
  public static DataType toSpark(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INT8 -> DataTypes.ByteType;
      case INT16, UINT8 -> DataTypes.ShortType;
      case INT32, UINT16 -> DataTypes.IntegerType;
      case INT64, UINT32 -> DataTypes.LongType;
      case UINT64 -> new DecimalType(20, 0);
      case INT128, UINT128 -> new DecimalType(Type.MAX_PRECISION, 0);
      case FLOAT32 -> DataTypes.FloatType;
      case FLOAT64 -> DataTypes.DoubleType;
      case DECIMAL -> new DecimalType(type.precision(), type.scale());
      case DATE -> DataTypes.DateType;
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS -> DataTypes.TimestampNTZType;
      case TIMESTAMPTZ -> DataTypes.TimestampType;
      case VARCHAR, JSON, UUID, TIME, TIME_NS, TIMETZ, TIMESTAMP_NS, TIMESTAMPTZ_NS, INTERVAL ->
          DataTypes.StringType;
      case BLOB, GEOMETRY -> DataTypes.BinaryType;
      case VARIANT -> DataTypes.VariantType;
      case NULL -> DataTypes.NullType;
      case LIST -> DataTypes.createArrayType(toSpark(type.fieldType(0)));
      case MAP -> DataTypes.createMapType(toSpark(type.fieldType(0)), toSpark(type.fieldType(1)));
      case STRUCT ->
          DataTypes.createStructType(
              type.fields().stream()
                  .map(
                      field ->
                          DataTypes.createStructField(field.name(), toSpark(field.type()), true))
                  .toList());
    };
  }

  public static StructType schemaOf(List<Column> columns) {
    return DataTypes.createStructType(columns.stream().map(SparkTypes::fieldOf).toList());
  }

  /** With their comments and defaults. */
  public static org.apache.spark.sql.connector.catalog.Column[] columnsOf(Table table) {
    return table.columns().stream()
        .map(
            column ->
                org.apache.spark.sql.connector.catalog.Column.create(
                    column.name(),
                    toSpark(column.type()),
                    column.nullable(),
                    column.comment(),
                    Defaults.toSpark(column),
                    null))
        .toArray(org.apache.spark.sql.connector.catalog.Column[]::new);
  }

  public static org.apache.spark.sql.connector.catalog.Column[] columnsOf(StructType schema) {
    return Arrays.stream(schema.fields())
        .map(
            field ->
                org.apache.spark.sql.connector.catalog.Column.create(
                    field.name(), field.dataType(), field.nullable()))
        .toArray(org.apache.spark.sql.connector.catalog.Column[]::new);
  }

  public static StructField fieldOf(Column column) {
    return DataTypes.createStructField(column.name(), toSpark(column.type()), column.nullable());
  }

  /** The type of a new column. */
  public static Type toLake(DataType type) {
    if (type instanceof DecimalType decimal) {
      return Type.decimal(decimal.precision(), decimal.scale());
    }
    if (type instanceof ArrayType array) {
      return Type.list(toLake(array.elementType()));
    }
    if (type instanceof MapType map) {
      return Type.map(toLake(map.keyType()), toLake(map.valueType()));
    }
    if (type instanceof StructType struct) {
      return Type.struct(
          Arrays.stream(struct.fields())
              .map(field -> new Field(field.name(), toLake(field.dataType())))
              .toList());
    }
    if (type instanceof StringType string && string.isUTF8BinaryCollation()) {
      return Type.VARCHAR;
    }
    return Stream.of(
            TypeKind.BOOLEAN,
            TypeKind.INT8,
            TypeKind.INT16,
            TypeKind.INT32,
            TypeKind.INT64,
            TypeKind.FLOAT32,
            TypeKind.FLOAT64,
            TypeKind.DATE,
            TypeKind.TIMESTAMP,
            TypeKind.TIMESTAMPTZ,
            TypeKind.BLOB,
            TypeKind.VARIANT)
        .map(Type::of)
        .filter(candidate -> toSpark(candidate).equals(type))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.error(
                    "A lake's column cannot be of Spark's type %s. Cast it to another, such as"
                        + " STRING.",
                    type.sql()));
  }

  /** Whether Spark sees values of the type as their text form, which need not sort as they do. */
  public static boolean isShownAsText(Type type) {
    return type.kind() != TypeKind.VARCHAR && toSpark(type).equals(DataTypes.StringType);
  }

  /** The column with only the fields that a pruned Spark type has, in its order. */
  public static Column prune(Column column, DataType wanted) {
    List<Column> children = column.children();
    if (wanted instanceof StructType struct && !struct.isEmpty()) {
      return column.withChildren(
          Arrays.stream(struct.fields())
              .map(
                  field ->
                      prune(Column.named(children, field.name()).orElseThrow(), field.dataType()))
              .toList());
    }
    if (wanted instanceof ArrayType array) {
      return column.withChildren(List.of(prune(children.get(0), array.elementType())));
    }
    if (wanted instanceof MapType map) {
      return column.withChildren(
          List.of(prune(children.get(0), map.keyType()), prune(children.get(1), map.valueType())));
    }
    return column;
  }
}
