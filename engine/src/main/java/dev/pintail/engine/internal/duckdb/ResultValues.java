package dev.pintail.engine.internal.duckdb;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings the values of a query into Java, exactly. */
public final class ResultValues {
  private ResultValues() {}

  /** All rows of a query that has columns of the fields' names and types. */
  public static List<List<@Nullable Object>> rows(
      DuckConnection connection, List<Field> fields, String query) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    forEach(connection, fields, query, rows::add);
    return rows;
  }

  /** The same, one row at a time. */
  public static void forEach(
      DuckConnection connection,
      List<Field> fields,
      String query,
      Consumer<List<@Nullable Object>> rows) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM (" + query + "\n) q");
    for (Field field : fields) {
      String value = "q." + Names.quote(field.name());
      select.add(isReadDirectly(field.type()) ? value : DuckSql.toText(value, field.type()));
    }
    connection.forEachRow(
        select.toString(),
        row -> {
          List<@Nullable Object> values = new ArrayList<>(fields.size());
          for (Field field : fields) {
            values.add(read(row, values.size() + 1, field.type()));
          }
          rows.accept(values);
        });
  }

  /** What is read of each row, by the text in its first column. */
  public static <T> Map<String, T> byName(
      DuckConnection connection, String query, DuckConnection.RowReader<T> reader) {
    Map<String, T> values = new HashMap<>();
    connection.forEachRow(query, row -> values.put(row.getString(1), reader.read(row)));
    return values;
  }

  /** Whether any row of an item of FROM meets a condition. */
  public static boolean hasRow(DuckConnection connection, String from, String condition) {
    return connection.text("SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(from, condition)) != null;
  }

  private static @Nullable Object read(ResultSet row, int column, Type type) throws SQLException {
    if (isReadDirectly(type)) {
      Object value = row.getObject(column);
      return value instanceof Byte || value instanceof Short
          ? (Object) ((Number) value).intValue()
          : value;
    }
    String text = row.getString(column);
    return text == null ? null : ValueText.parse(type, text);
  }

  private static boolean isReadDirectly(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, VARCHAR ->
          true;
      default -> false;
    };
  }
}
