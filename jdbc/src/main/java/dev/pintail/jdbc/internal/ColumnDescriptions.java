package dev.pintail.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.Cursor;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link ResultSetMetaData}: the engine's names, with the types and classes that this driver gives.
 */
record ColumnDescriptions(List<Cursor.Heading> columns) implements PartialResultSetMetaData {
  private static final int DEFAULT_WIDTH = 80;

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  /** Every other method asks about one column. */
  @Override
  public @Nullable Object otherwise(String method, @Nullable Object[] arguments)
      throws SQLException {
    int index = (Integer) requireNonNull(arguments[0]);
    if (index < 1 || index > columns.size()) {
      throw SqlErrors.noSuchIndex("column", index, columns.size());
    }
    Cursor.Heading column = columns.get(index - 1);
    JdbcType type = JdbcType.of(column.type());
    Type decimal =
        type.code() == Types.DECIMAL ? DuckTypes.parse(column.type()).orElseThrow() : null;
    int size = decimal != null ? decimal.precision() : type.size();
    return switch (method) {
      case "getColumnName", "getColumnLabel" -> column.name();
      case "getColumnTypeName" -> column.type();
      case "getColumnType" -> type.code();
      case "getColumnClassName" -> type.javaClass().getName();
      case "getPrecision" -> size;
      case "getScale" -> decimal != null ? decimal.scale() : type.scale();
      case "getColumnDisplaySize" ->
          size == 0 || size > DEFAULT_WIDTH
              ? DEFAULT_WIDTH
              : type.isNumber() ? size + "-.".length() : size;
      case "isSigned" -> type.isSigned();
      case "isNullable" -> columnNullableUnknown;
      case "getCatalogName", "getSchemaName", "getTableName" -> "";
      case "isReadOnly", "isCaseSensitive", "isSearchable" -> true;
      case "isWritable", "isDefinitelyWritable", "isAutoIncrement", "isCurrency" -> false;
      default -> PartialResultSetMetaData.super.otherwise(method, arguments);
    };
  }
}
