package dev.pintail.engine.internal.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The table function for a scan whose files do not fit in the disk cache together. It reads one
 * batch of them at a time, on a connection of its own, and passes the rows on.
 */
public final class BatchedScanFunction
    implements DuckDBTableFunction<BatchedScanFunction.Source, BatchedScanFunction.Cursor, Object> {
  private static final String NAME = Scope.PREFIX + "batches";

  /** Each batch gives its query, with one column for each field, when its turn comes. */
  record Source(
      List<Field> fields,
      List<Function<Scope, String>> batches,
      long expectedRows,
      Scope outer,
      String timeZone) {}

  private final Handles handles;

  private BatchedScanFunction(Handles handles) {
    this.handles = handles;
  }

  static void register(Connection connection, Handles handles) throws SQLException {
    Handles.registerTableFunction(connection, NAME, new BatchedScanFunction(handles), false);
  }

  public static String select(
      Scope scope, List<Field> fields, List<Function<Scope, String>> batches, long expectedRows) {
    Source source =
        new Source(
            fields,
            batches,
            expectedRows,
            scope,
            requireNonNull(scope.connection().text("SELECT current_setting('TimeZone')")));
    return IntStream.range(0, fields.size())
        .mapToObj(
            i -> {
              Type type = fields.get(i).type();
              return (width(type) > 0 ? "b.c" + i : DuckSql.fromText("b.c" + i, type))
                  + " AS "
                  + Names.quote(fields.get(i).name());
            })
        .collect(joining(", ", "SELECT ", " FROM " + NAME + "(" + scope.handle(source) + ") b"));
  }

  @Override
  public Source bind(DuckDBTableFunctionBindInfo info) throws SQLException {
    Source source = handles.get(info.getParameter(0).getLong(), Source.class);
    for (int i = 0; i < source.fields.size(); i++) {
      Type type = source.fields.get(i).type();
      StandInFunction.addColumn(info, "c" + i, width(type) > 0 ? type : Type.VARCHAR);
    }
    info.setCardinality(source.expectedRows, false);
    return source;
  }

  @Override
  public Cursor init(DuckDBTableFunctionInitInfo info) {
    Source source = info.getBindData();
    Cursor cursor = new Cursor(source);
    source.outer.onClose(cursor::endBatch);
    return cursor;
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output)
      throws SQLException {
    Source source = info.getBindData();
    try {
      return info.<Cursor>getInitData().copyNext(output);
    } catch (RuntimeException e) {
      source.outer.fail(e);
      throw e;
    }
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

  /** How far one reading of a source has got. */
  static final class Cursor {
    private final Source source;
    private final Iterator<Function<Scope, String>> batches;
    private @Nullable DuckConnection connection;
    private @Nullable DuckDBChunkedResult result;
    private long rowsLeft;

    private Cursor(Source source) {
      this.source = source;
      this.batches = source.batches.iterator();
    }

    private synchronized long copyNext(DuckDBDataChunkWriter output) throws SQLException {
      while (result == null || !result.nextChunk()) {
        // The driver takes a failure for the end of the rows.
        if (rowsLeft > 0) {
          throw new LakeException(
              ErrorCode.STORAGE,
              "The engine could not read back a batch of remote files from its temporary storage.");
        }
        endBatch();
        if (!batches.hasNext()) {
          return 0;
        }
        source.outer.checkCancelled();
        startBatch();
      }
      DuckDBDataChunkReader chunk = result.chunk();
      int rows = (int) chunk.rowCount();
      rowsLeft -= rows;
      for (int i = 0; i < source.fields.size(); i++) {
        int width = width(source.fields.get(i).type());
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
      connection = DuckDb.of(source.outer.connection()).connect();
      connection.execute("SET TimeZone = " + DuckSql.literal(source.timeZone));
      try (Scope scope = connection.scope()) {
        String list =
            source.fields.stream()
                .map(
                    field ->
                        width(field.type()) > 0
                            ? "q." + Names.quote(field.name())
                            : DuckSql.toText("q." + Names.quote(field.name()), field.type()))
                .collect(joining(", "));
        connection.execute(
            "CREATE TEMP TABLE batch AS SELECT "
                + list
                + " FROM ("
                + batches.next().apply(scope)
                + ") q");
      }
      rowsLeft = connection.number("SELECT count(*) FROM temp.main.batch");
      result =
          connection
              .jdbc()
              .prepareStatement("FROM temp.main.batch")
              .unwrap(DuckDBPreparedStatement.class)
              .query();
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
