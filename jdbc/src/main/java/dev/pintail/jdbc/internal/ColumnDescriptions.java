package dev.pintail.jdbc.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * {@link ResultSetMetaData}: the engine's names, with the types and classes that this driver gives.
 */
final class ColumnDescriptions extends Facade<ResultSetMetaData> {
  private static final int DEFAULT_WIDTH = 80;

  private final ResultSetMetaData engine;

  ColumnDescriptions(ResultSetMetaData engine) {
    super(ResultSetMetaData.class);
    this.engine = engine;
  }

  public int getColumnCount() throws SQLException {
    return engine.getColumnCount();
  }

  /** Every other method asks about one column. */
  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    int column = (Integer) requireNonNull(arguments[0]);
    if (column < 1 || column > getColumnCount()) {
      throw SqlErrors.noSuchIndex("column", column, getColumnCount());
    }
    JdbcType type = JdbcType.of(engine.getColumnTypeName(column));
    boolean decimal = type.code() == Types.DECIMAL;
    int size = decimal ? engine.getPrecision(column) : type.size();
    return switch (method.getName()) {
      case "getColumnType" -> type.code();
      case "getColumnClassName" -> type.javaClass().getName();
      case "getPrecision" -> size;
      case "getScale" -> decimal ? engine.getScale(column) : type.scale();
      case "getColumnDisplaySize" ->
          size == 0 || size > DEFAULT_WIDTH
              ? DEFAULT_WIDTH
              : type.isNumber() ? size + "-.".length() : size;
      case "isSigned" -> type.isSigned();
      case "isNullable" -> ResultSetMetaData.columnNullableUnknown;
      default -> forward(engine, method, arguments);
    };
  }
}
