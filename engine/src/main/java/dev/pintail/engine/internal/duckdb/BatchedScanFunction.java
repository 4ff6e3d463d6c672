package dev.pintail.engine.internal.duckdb;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The table function for a scan whose files do not fit in the disk cache together. It reads one
 * batch of them at a time, on a connection of its own, and passes the rows on.
 *
 * @param batches each gives its query, with one column for each field, when its turn comes
 */
public record BatchedScanFunction(
    Scope scope,
    List<Field> fields,
    List<Function<Scope, String>> batches,
    long expectedRows,
    String timeZone)
    implements JavaTable {
  static final String NAME = Scope.PREFIX + "batches";

  public static String select(
      Scope scope, List<Field> fields, List<Function<Scope, String>> batches, long expectedRows) {
    String timeZone = requireNonNull(scope.connection().text("SELECT current_setting('TimeZone')"));
    JavaTable table = new BatchedScanFunction(scope, fields, batches, expectedRows, timeZone);
    SelectList list = new SelectList();
    for (Field field : fields) {
      String value = "b.c" + list.size();
      list.add(
          width(field.type()) > 0 ? value : DuckSql.fromText(value, field.type()), field.name());
    }
    return list.from(NAME + "(" + scope.handle(table) + ") b");
  }

  @Override
  public void describe(DuckDBTableFunctionBindInfo info) throws SQLException {
    for (int i = 0; i < fields.size(); i++) {
      Type type = fields.get(i).type();
      StandInFunction.addColumn(info, "c" + i, width(type) > 0 ? type : Type.VARCHAR);
    }
    info.setCardinality(expectedRows, false);
  }

  @Override
  public Reading open() {
    BatchReading reading = new BatchReading();
    scope.onClose(reading::endBatch);
    return reading;
  }

  /**
   * The bytes of one value in a vector that can be copied as it is; 0 for a type that travels as
   * text.
   */
  private static int width(Type type) {
    if (!StandInFunction.isNative(type)) {
      return 0;
    }
    return switch (type.kind()) {
      case VARCHAR -> 0;
      case BOOLEAN -> 1;
      case FLOAT32, DATE -> 4;
      case DECIMAL ->
          type.precision() <= 4 ? 2 : type.precision() <= 9 ? 4 : type.precision() <= 18 ? 8 : 16;
      default -> type.kind().isInteger() ? type.kind().integerBits() / Byte.SIZE : 8;
    };
  }

  private static void copyTexts(DuckDBReadableVector from, DuckDBWritableVector to, int rows) {
    for (int row = 0; row < rows; row++) {
      if (from.isNull(row)) {
        to.setNull(row);
      } else {
        to.setString(row, from.getString(row));
      }
    }
  }

  private final class BatchReading implements Reading {
    private final Iterator<Function<Scope, String>> rest = batches.iterator();
    private @Nullable DuckConnection connection;
    private @Nullable DuckDBChunkedResult result;
    private long rowsLeft;

    @Override
    public synchronized long fill(DuckDBDataChunkWriter output) throws SQLException {
      while (result == null || !result.nextChunk()) {
        // The driver takes a failure for the end of the rows.
        if (rowsLeft > 0) {
          throw ErrorCode.STORAGE.error(
              "The engine could not read back a batch of remote files from its temporary storage.");
        }
        endBatch();
        if (!rest.hasNext()) {
          return 0;
        }
        scope.checkCancelled();
        startBatch();
      }
      DuckDBDataChunkReader chunk = result.chunk();
      int rows = (int) chunk.rowCount();
      rowsLeft -= rows;
      for (int i = 0; i < fields.size(); i++) {
        int width = width(fields.get(i).type());
        if (width > 0) {
          DriverInternals.copy(chunk.vector(i), output.vector(i), rows, width);
        } else {
          copyTexts(chunk.vector(i), output.vector(i), rows);
        }
      }
      return rows;
    }

    /**
     * The whole batch is read before its first row is passed on, so a failure cannot pass for its
     * end.
     */
    private void startBatch() throws SQLException {
      connection = scope.connection().connectAgain();
      connection.execute("SET TimeZone = " + DuckSql.literal(timeZone));
      try (Scope own = connection.scope()) {
        StringJoiner list = new StringJoiner(", ");
        for (Field field : fields) {
          String value = "q." + Names.quote(field.name());
          list.add(width(field.type()) > 0 ? value : DuckSql.toText(value, field.type()));
        }
        connection.execute(
            "CREATE TEMP TABLE batch AS SELECT %s FROM (%s) q"
                .formatted(list, rest.next().apply(own)));
      }
      rowsLeft = connection.number("SELECT count(*) FROM temp.main.batch");
      Statement statement = connection.jdbc().prepareStatement("FROM temp.main.batch");
      result = statement.unwrap(DuckDBPreparedStatement.class).query();
    }

    private synchronized void endBatch() {
      if (connection != null) {
        connection.close();
      }
      connection = null;
      result = null;
    }
  }
}
