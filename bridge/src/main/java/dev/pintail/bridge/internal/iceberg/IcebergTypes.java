package dev.pintail.bridge.internal.iceberg;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type.PrimitiveType;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Types and values, as Iceberg's library has them and as a lake does. */
final class IcebergTypes {
  private static final Map<TypeKind, PrimitiveType> SCALARS =
      Map.ofEntries(
          Map.entry(TypeKind.BOOLEAN, Types.BooleanType.get()),
          Map.entry(TypeKind.INT32, Types.IntegerType.get()),
          Map.entry(TypeKind.INT64, Types.LongType.get()),
          Map.entry(TypeKind.FLOAT32, Types.FloatType.get()),
          Map.entry(TypeKind.FLOAT64, Types.DoubleType.get()),
          Map.entry(TypeKind.DATE, Types.DateType.get()),
          Map.entry(TypeKind.TIME, Types.TimeType.get()),
          Map.entry(TypeKind.TIMESTAMP, Types.TimestampType.withoutZone()),
          Map.entry(TypeKind.TIMESTAMPTZ, Types.TimestampType.withZone()),
          Map.entry(TypeKind.TIMESTAMP_NS, Types.TimestampNanoType.withoutZone()),
          Map.entry(TypeKind.TIMESTAMPTZ_NS, Types.TimestampNanoType.withZone()),
          Map.entry(TypeKind.VARCHAR, Types.StringType.get()),
          Map.entry(TypeKind.BLOB, Types.BinaryType.get()),
          Map.entry(TypeKind.UUID, Types.UUIDType.get()));

  private IcebergTypes() {}

  /** The columns keep their ids, by which readers find them in files. */
  static Schema schemaOf(List<Column> columns) {
    try {
      return new Schema(fieldsOf(columns));
    } catch (ValidationException e) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "A column has a name with a dot that is also the path of a field, which Iceberg does not"
              + " support. Rename it. "
              + e.getMessage(),
          e);
    }
  }

  /** The oldest version of the format that has these types and row-level deletes. */
  static int formatVersionFor(Schema schema) {
    return TypeUtil.find(schema, Types.TimestampNanoType.class::isInstance) == null ? 2 : 3;
  }

  static PrimitiveType scalarOf(Type type) {
    return type.kind() == TypeKind.DECIMAL
        ? Types.DecimalType.of(type.precision(), type.scale())
        : requireNonNull(SCALARS.get(type.kind()));
  }

  /** Empty if a lake has no such scalar type. */
  static Optional<Type> toLake(org.apache.iceberg.types.Type type) {
    if (type instanceof Types.DecimalType decimal) {
      return Optional.of(Type.decimal(decimal.precision(), decimal.scale()));
    }
    if (type instanceof Types.FixedType) {
      return Optional.of(Type.BLOB);
    }
    return SCALARS.entrySet().stream()
        .filter(entry -> entry.getValue().equals(type))
        .findAny()
        .map(entry -> Type.of(entry.getKey()));
  }

  /** A bound of a file's column, as a manifest stores it. */
  static ByteBuffer toBound(Type type, Object value) {
    Object internal =
        switch (type.kind()) {
          case DATE -> DateTimeUtil.daysFromDate((LocalDate) value);
          case TIMESTAMP -> Ticks.of(type.kind(), Ticks.asUtc((LocalDateTime) value));
          case TIMESTAMPTZ -> Ticks.of(type.kind(), (Instant) value);
          default -> value;
        };
    return Conversions.toByteBuffer(scalarOf(type), internal);
  }

  /** The lake's text form of a default or a partition value. */
  static @Nullable String toText(Type type, @Nullable Object internal) {
    if (internal == null) {
      return null;
    }
    Object value = GenericDataUtil.internalToGeneric(scalarOf(type), internal);
    return ValueText.format(type, Values.coerce(type, value));
  }

  private static List<Types.NestedField> fieldsOf(List<Column> columns) {
    return columns.stream().map(IcebergTypes::fieldOf).toList();
  }

  private static Types.NestedField fieldOf(Column column) {
    return Types.NestedField.optional(
        idOf(column), column.name(), typeOf(column), column.comment());
  }

  private static org.apache.iceberg.types.Type typeOf(Column column) {
    List<Column> children = column.children();
    return switch (column.type().kind()) {
      case STRUCT -> Types.StructType.of(fieldsOf(children));
      case LIST -> Types.ListType.ofOptional(idOf(children.get(0)), typeOf(children.get(0)));
      case MAP ->
          Types.MapType.ofOptional(
              idOf(children.get(0)),
              idOf(children.get(1)),
              typeOf(children.get(0)),
              typeOf(children.get(1)));
      default -> scalarOf(column.type());
    };
  }

  static int idOf(Column column) {
    return Math.toIntExact(column.id());
  }
}
