package dev.pintail.engine.internal.duckdb;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.jspecify.annotations.Nullable;

/**
 * A table function with no rows that claims to have many. It shows the optimizer a table's size,
 * and shows us a query's filters.
 */
public final class StandInFunction implements DuckDBTableFunction<Object, Object, Object> {
  /** The name under which it appears in a plan, in upper case. */
  public static final String NAME = Scope.PREFIX + "stand_in";

  private record Shape(List<Field> fields, long rows) {}

  private final Handles handles;

  private StandInFunction(Handles handles) {
    this.handles = handles;
  }

  static void register(Connection connection, Handles handles) throws SQLException {
    Handles.registerTableFunction(connection, NAME, new StandInFunction(handles), true);
  }

  /** A query with the given output names, over function columns that have the fields' names. */
  public static String select(
      Scope scope, List<Field> fields, List<String> outputNames, long rows) {
    StringJoiner list =
        new StringJoiner(
            ", ", "SELECT ", " FROM " + NAME + "(" + scope.handle(new Shape(fields, rows)) + ") s");
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      String column = "s." + Names.quote(field.name());
      list.add(
          (isNative(field.type()) ? column : DuckSql.fromText(column, field.type()))
              + " AS "
              + Names.quote(outputNames.get(i)));
    }
    return list.toString();
  }

  @Override
  public Object bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Shape shape = handles.get(info.getParameter(0).getLong(), Shape.class);
    for (Field field : shape.fields) {
      addColumn(info, field.name(), field.type());
    }
    info.setCardinality(shape.rows, false);
    return shape;
  }

  @Override
  public Object init(DuckDBTableFunctionInitInfo info) {
    return this;
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
    return 0;
  }

  /** A column of the given type if it {@link #isNative}, and of text otherwise. */
  static void addColumn(DuckDBTableFunctionBindInfo info, String name, Type type)
      throws SQLException {
    if (type.kind() == TypeKind.DECIMAL) {
      try (DuckDBLogicalType decimal = DuckDBLogicalType.decimal(type.precision(), type.scale())) {
        info.addResultColumn(name, decimal);
      }
    } else {
      info.addResultColumn(name, requireNonNullElse(nativeType(type), DuckDBColumnType.VARCHAR));
    }
  }

  /** Whether the function's own column has this type, so that a filter on it means what it says. */
  public static boolean isNative(Type type) {
    return type.kind() == TypeKind.DECIMAL || nativeType(type) != null;
  }

  private static @Nullable DuckDBColumnType nativeType(Type type) {
    return switch (type.kind()) {
      case BOOLEAN,
          INT8,
          INT16,
          INT32,
          INT64,
          UINT8,
          UINT16,
          UINT32,
          UINT64,
          FLOAT32,
          FLOAT64,
          DATE,
          TIMESTAMP,
          TIMESTAMP_S,
          TIMESTAMP_MS,
          TIMESTAMP_NS,
          TIMESTAMPTZ,
          VARCHAR ->
          DuckDBColumnType.valueOf(type.kind().sqlName().replace(' ', '_'));
      default -> null;
    };
  }
}
