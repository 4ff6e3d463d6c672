package dev.pintail.engine.internal.duckdb;

import static org.duckdb.DuckDBColumnType.BIGINT;

import dev.pintail.engine.query.Scope;
import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/** Rows that DuckDB reads from Java, through a table function whose one argument is a handle. */
interface JavaTable {
  /** One reading of the rows. */
  interface Reading {
    /** Gives the number of rows that it has written, which is 0 after the last. */
    long fill(DuckDBDataChunkWriter chunk) throws SQLException;
  }

  /** That of the query, which is told why a reading has failed. */
  Scope scope();

  /** Declares the columns, and how many rows to expect. */
  void describe(DuckDBTableFunctionBindInfo info) throws SQLException;

  Reading open();

  /** The function for the tables of one kind. */
  record TableFunction(Handles handles, Class<? extends JavaTable> kind)
      implements DuckDBTableFunction<JavaTable, Reading, Object> {
    void register(Connection connection, String name, boolean takesProjection) throws SQLException {
      try (var builder = DuckDBFunctions.tableFunction()) {
        if (takesProjection) {
          builder.withProjectionPushdown();
        }
        builder.withName(name).withParameter(BIGINT).withFunction(this).register(connection);
      }
    }

    @Override
    public JavaTable bind(DuckDBTableFunctionBindInfo info) throws SQLException {
      JavaTable table = handles.get(info.getParameter(0).getLong(), kind);
      table.describe(info);
      return table;
    }

    @Override
    public Reading init(DuckDBTableFunctionInitInfo info) {
      return info.<JavaTable>getBindData().open();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
        throws SQLException {
      try {
        return info.<Reading>getInitData().fill(chunk);
      } catch (RuntimeException e) {
        info.<JavaTable>getBindData().scope().fail(e);
        throw e;
      }
    }
  }
}
