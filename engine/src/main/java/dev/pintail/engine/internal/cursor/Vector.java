package dev.pintail.engine.internal.cursor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.pintail.engine.Cursor.ValueBuilder;
import dev.pintail.engine.internal.duckdb.DriverInternals;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBArray;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBColumnTypeMetaData;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** The values of one column in a batch, copied out of the driver, which frees them at its next. */
final class Vector implements Serializable {
  private static final Map<DuckDBColumnType, Type> SCALARS =
      Arrays.stream(DuckDBColumnType.values())
          .collect(
              toMap(form -> form, form -> DuckTypes.parse(sqlName(form)).orElse(Type.VARCHAR)));

  /** What a value takes in the heap besides its characters. */
  private static final int OBJECT_BYTES = 48;

  final DuckDBColumnType form;

  /** Says nothing of a nested value. */
  final Type type;

  final boolean[] nulls;

  /** The values, if all have one width. */
  final byte[] fixed;

  /** Otherwise text, bytes, a variant's vector of one row, or where a list starts and ends. */
  private final @Nullable Object[] varying;

  /** A list's elements, or a struct's fields. */
  private final List<Vector> children = new ArrayList<>();

  private List<String> fieldNames = List.of();
  private String structType = "";
  private long bytes;

  Vector(Object driversVector) throws SQLException {
    form = DriverInternals.typeOf(driversVector);
    DuckDBColumnTypeMetaData decimal = DriverInternals.decimalOf(driversVector);
    type =
        decimal == null
            ? requireNonNull(SCALARS.get(form))
            : Type.decimal(decimal.width, decimal.scale);
    nulls = DriverInternals.nullsOf(driversVector);
    ByteBuffer data = DriverInternals.fixedValuesOf(driversVector);
    fixed = new byte[data == null ? 0 : data.capacity()];
    if (data != null) {
      data.get(0, fixed);
    }
    bytes = (long) nulls.length + fixed.length + OBJECT_BYTES;
    Object[] values = DriverInternals.varyingValuesOf(driversVector);
    varying = new Object[values == null ? 0 : values.length];
    for (int row = 0; values != null && row < values.length; row++) {
      if (!nulls[row] && values[row] != null) {
        varying[row] = copy(values[row]);
      }
    }
    children.forEach(child -> bytes += child.bytes);
  }

  long bytes() {
    return bytes;
  }

  /** Whether only the engine can print the values. */
  static boolean isPrintedByEngine(DuckDBColumnType form) {
    return switch (form) {
      case LIST, ARRAY, MAP, STRUCT, UNION, VARIANT, GEOMETRY -> true;
      default -> false;
    };
  }

  /** For a value that is not NULL, and not {@link #isPrintedByEngine}. */
  String text(int row) {
    if (varying.length > 0 && varying[row] instanceof String text) {
      return text;
    }
    if (Scalars.isLong(type)) {
      return Long.toString(Scalars.toLong(type, fixed, row));
    }
    return Scalars.isEndOfDayInNanos(type, fixed, row)
        ? "24:00:00"
        : ValueText.format(type, scalar(row));
  }

  <T> @Nullable T build(int row, ValueBuilder<T> builder) {
    if (nulls[row]) {
      return null;
    }
    return switch (form) {
      case LIST, ARRAY ->
          builder.list(sqlName(children.get(0).form), children.get(0).slice(varying[row], builder));
      case MAP -> {
        List<Vector> sides = children.get(0).children;
        yield sides.isEmpty()
            ? builder.map(List.of(), List.of())
            : builder.map(
                sides.get(0).slice(varying[row], builder),
                sides.get(1).slice(varying[row], builder));
      }
      case STRUCT -> {
        List<@Nullable T> fields = new ArrayList<>(children.size());
        children.forEach(field -> fields.add(field.build(row, builder)));
        yield builder.struct(structType, fieldNames, fields);
      }
      // A struct whose first field tells which of the others is set.
      case UNION -> children.get(1 + (Integer) children.get(0).scalar(row)).build(row, builder);
      case VARIANT -> varying[row] instanceof Vector inside ? inside.build(0, builder) : null;
      default -> builder.scalar(type, scalar(row));
    };
  }

  private Object scalar(int row) {
    if (varying.length == 0) {
      return Scalars.read(type, fixed, row);
    }
    Object value = requireNonNull(varying[row]);
    return type.kind() == TypeKind.INTERVAL ? ValueText.parse(type, (String) value) : value;
  }

  private <T> List<@Nullable T> slice(@Nullable Object list, ValueBuilder<T> builder) {
    int[] bounds = (int[]) requireNonNull(list);
    List<@Nullable T> elements = new ArrayList<>(bounds[1] - bounds[0]);
    for (int row = bounds[0]; row < bounds[1]; row++) {
      elements.add(build(row, builder));
    }
    return elements;
  }

  /** All lists, or all structs, of a vector share the vectors of their parts. */
  private @Nullable Object copy(Object value) throws SQLException {
    bytes += OBJECT_BYTES;
    if (value instanceof String text) {
      bytes += text.length();
      return text;
    }
    if (value instanceof byte[] blob) {
      bytes += blob.length;
      return blob;
    }
    if (value instanceof DuckDBArray list) {
      if (children.isEmpty()) {
        children.add(new Vector(DriverInternals.elementsOf(list)));
      }
      return DriverInternals.boundsOf(list);
    }
    if (value instanceof DuckDBStruct struct) {
      if (structType.isEmpty()) {
        structType = struct.getSQLTypeName();
        fieldNames = List.of(DriverInternals.namesOf(struct));
        for (Object field : DriverInternals.fieldsOf(struct)) {
          children.add(new Vector(field));
        }
      }
      return null;
    }
    Vector inside = new Vector(value);
    bytes += inside.bytes;
    return inside;
  }

  private static String sqlName(DuckDBColumnType form) {
    return form.name().replace("_WITH_TIME_ZONE", " WITH TIME ZONE");
  }
}
