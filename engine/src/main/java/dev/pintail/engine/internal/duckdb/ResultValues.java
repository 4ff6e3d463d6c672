package dev.pintail.engine.internal.duckdb;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings the values of a query into Java, exactly. */
public final class ResultValues {
  private ResultValues() {}

  /** What to select so that {@link #read} can read it. */
  public static String select(String expression, Type type) {
    return isReadDirectly(type) ? expression : DuckSql.toText(expression, type);
  }

  public static @Nullable Object read(ResultSet row, int column, Type type) throws SQLException {
    if (isReadDirectly(type)) {
      Object value = row.getObject(column);
      return value instanceof Byte || value instanceof Short
          ? (Object) ((Number) value).intValue()
          : value;
    }
    String text = row.getString(column);
    return text == null ? null : ValueText.parse(type, text);
  }

  /** All rows of a query that has columns of the fields' names and types. */
  public static List<List<@Nullable Object>> rows(
      DuckConnection connection, List<Field> fields, String query) {
    return connection.query(selectAll(fields, query), row -> readAll(row, fields));
  }

  public static String selectAll(List<Field> fields, String query) {
    return fields.stream()
        .map(field -> select("q." + Names.quote(field.name()), field.type()))
        .collect(joining(", ", "SELECT ", " FROM (" + query + "\n) q"));
  }

  public static List<@Nullable Object> readAll(ResultSet row, List<Field> fields)
      throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      values.add(read(row, i + 1, fields.get(i).type()));
    }
    return values;
  }

  private static boolean isReadDirectly(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, VARCHAR ->
          true;
      default -> false;
    };
  }
}
