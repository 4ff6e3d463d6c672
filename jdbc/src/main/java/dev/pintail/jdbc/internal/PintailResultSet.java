package dev.pintail.jdbc.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import dev.pintail.sql.internal.session.Result;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Calendar;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a result. Unlike the driver's other objects it is no {@link Facade}, because its
 * methods run once for every value.
 */
public final class PintailResultSet extends LabelledResultSet {
  private static final Object[] NO_ROW = {};

  private final Result result;
  private final DuckDBResultSet rows;
  private final @Nullable Statement statement;
  private final long maxRows;
  private final Consumer<PintailResultSet> onClose;
  private final int columnCount;
  private final @Nullable Type[] printedTypes;
  private final Map<String, Integer> columnsByLabel = new HashMap<>();
  private Object[] chunk = NO_ROW;
  private int row;
  private long rowNumber;
  private boolean finished;
  private boolean wasNull;

  /**
   * Takes over a result that has rows.
   *
   * @param maxRows 0 for no limit
   */
  public PintailResultSet(
      Result result,
      @Nullable Statement statement,
      long maxRows,
      Consumer<PintailResultSet> onClose)
      throws SQLException {
    this.result = result;
    this.rows = result.rows().orElseThrow().unwrap(DuckDBResultSet.class);
    this.statement = statement;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.onClose = onClose;
    this.columnCount = rows.getMetaData().getColumnCount();
    this.printedTypes = new Type[columnCount];
  }

  @Override
  public boolean next() throws SQLException {
    requireOpen();
    try {
      if (rowNumber < maxRows && rows.next()) {
        row = Vectors.row(rows);
        if (row == 0) {
          chunk = Vectors.chunk(rows);
        }
        rowNumber++;
        return true;
      }
    } catch (SQLException | RuntimeException e) {
      // Going on would skip the rows that could not be fetched.
      release();
      throw SqlErrors.fromEngine(e);
    }
    chunk = NO_ROW;
    finished = true;
    return false;
  }

  @Override
  public boolean wasNull() throws SQLException {
    requireOpen();
    return wasNull;
  }

  /** The text that DuckDB prints, with a zoned timestamp in UTC. */
  @Override
  public @Nullable String getString(int column) throws SQLException {
    Object vector = vector(column);
    if (wasNull) {
      return null;
    }
    return switch (Vectors.type(vector)) {
      case VARCHAR, JSON -> (String) Vectors.varying(vector, row);
      case FLOAT,
          DOUBLE,
          DECIMAL,
          DATE,
          TIME,
          TIME_WITH_TIME_ZONE,
          TIMESTAMP,
          TIMESTAMP_S,
          TIMESTAMP_MS,
          TIMESTAMP_NS ->
          print(column, Cells.exact(vector, row));
      case TIME_NS ->
          Cells.isEndOfDayInNanos(vector, row)
              ? "24:00:00"
              : print(column, Cells.exact(vector, row));
      case TIMESTAMP_WITH_TIME_ZONE -> print(column, getObject(column, Instant.class));
      case BLOB, GEOMETRY, LIST, ARRAY, MAP, STRUCT, UNION, VARIANT ->
          Vectors.castToText(rows, column);
      default -> Vectors.decode(vector, row).toString();
    };
  }

  @Override
  public int getInt(int column) throws SQLException {
    Object vector = vector(column);
    if (!wasNull && Vectors.type(vector) == DuckDBColumnType.INTEGER) {
      return Vectors.int32(vector, row);
    }
    long wide = getLong(column);
    return wide == (int) wide ? (int) wide : Conversions.convert(wide, Integer.class);
  }

  @Override
  public long getLong(int column) throws SQLException {
    Object vector = vector(column);
    if (wasNull) {
      return 0;
    }
    DuckDBColumnType type = Vectors.type(vector);
    if (type == DuckDBColumnType.BIGINT) {
      return Vectors.int64(vector, row);
    }
    return type == DuckDBColumnType.INTEGER
        ? Vectors.int32(vector, row)
        : requireNonNullElse(getObject(column, Long.class), 0L);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    Object vector = vector(column);
    if (!wasNull && Vectors.type(vector) == DuckDBColumnType.DOUBLE) {
      return Double.longBitsToDouble(Vectors.int64(vector, row));
    }
    return requireNonNullElse(getObject(column, Double.class), 0.0);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    Object value = Cells.object(vector(column), row);
    wasNull = value == null;
    return value;
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    if (type == String.class || type == Object.class) {
      return type.cast(type == String.class ? getString(column) : getObject(column));
    }
    Object value = exact(column);
    return value == null ? null : Conversions.convert(value, type);
  }

  @Override
  public @Nullable Object getObject(int column, Map<String, Class<?>> classes) throws SQLException {
    requireNoTypeMap(classes);
    return getObject(column);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    Object value = exact(column);
    return value == null ? null : LegacyTimes.date(value, calendar);
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    Object value = exact(column);
    return value == null ? null : LegacyTimes.time(value, calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    Object value = exact(column);
    return value == null ? null : LegacyTimes.timestamp(value, calendar);
  }

  @Override
  public int findColumn(String label) throws SQLException {
    requireOpen();
    Integer column = columnsByLabel.get(label);
    if (column == null) {
      try {
        column = rows.findColumn(label);
      } catch (SQLException absent) {
        throw SqlErrors.of("42703", "The result has no column \"%s\".".formatted(label));
      }
      columnsByLabel.put(label, column);
    }
    return column;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    requireOpen();
    return new ColumnDescriptions(rows.getMetaData()).jdbc();
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    requireOpen();
    return statement;
  }

  @Override
  public int getRow() throws SQLException {
    requireOpen();
    return finished ? 0 : PintailStatement.clamp(rowNumber);
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return getRow() == 0 && rowNumber > 0;
  }

  @Override
  public boolean isClosed() throws SQLException {
    return rows.isClosed();
  }

  @Override
  public void close() throws SQLException {
    try {
      release();
      onClose.accept(this);
    } catch (LakeException e) {
      throw SqlErrors.translate(e);
    }
  }

  /** Closes it on the driver's behalf, which does not count for {@code closeOnCompletion}. */
  void release() {
    result.close();
  }

  static void requireNoTypeMap(@Nullable Map<String, Class<?>> classes) throws SQLException {
    if (classes != null && !classes.isEmpty()) {
      throw SqlErrors.unsupported("custom type maps");
    }
  }

  private @Nullable Object exact(int column) throws SQLException {
    Object value = Cells.exact(vector(column), row);
    wasNull = value == null;
    return value;
  }

  /** The vector that holds a column of the current row. Notes whether the value is NULL. */
  private Object vector(int column) throws SQLException {
    requireOpen();
    if (column < 1 || column > chunk.length) {
      throw noValue(column);
    }
    Object vector = chunk[column - 1];
    wasNull = Vectors.isNull(vector, row);
    return vector;
  }

  private SQLException noValue(int column) {
    return column < 1 || column > columnCount
        ? SqlErrors.noSuchIndex("column", column, columnCount)
        : SqlErrors.of(
            "24000", "The result set is not on a row. Read values only after next() gives true.");
  }

  private String print(int column, @Nullable Object value) throws SQLException {
    Type type = printedTypes[column - 1];
    if (type == null) {
      type = DuckTypes.parse(rows.getMetaData().getColumnTypeName(column)).orElseThrow();
      printedTypes[column - 1] = type;
    }
    return ValueText.format(type, requireNonNull(value));
  }

  private void requireOpen() throws SQLException {
    if (rows.isClosed()) {
      throw SqlErrors.closed("result set");
    }
  }
}
