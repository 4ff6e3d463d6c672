package dev.pintail.sql.internal.session;

import dev.pintail.engine.internal.duckdb.EngineErrors;
import dev.pintail.engine.query.Scope;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a statement gave: rows, or a count. Close it to free the rows. */
public final class Result implements AutoCloseable {
  /** The result of a statement that gives nothing. */
  public static final Result NONE = new Result(null, null, -1);

  private final @Nullable Statement statement;
  private final @Nullable ResultSet rows;
  private final long count;

  private Result(@Nullable Statement statement, @Nullable ResultSet rows, long count) {
    this.statement = statement;
    this.rows = rows;
    this.count = count;
  }

  public static Result changed(long count) {
    return new Result(null, null, count);
  }

  /** Has the engine run a statement. */
  public static Result of(Scope scope, String sql) {
    return of(scope.connection().run(sql));
  }

  /** Takes over a statement that the engine has run. */
  public static Result of(Statement statement) {
    try {
      ResultSet rows = statement.getResultSet();
      if (rows != null) {
        return new Result(statement, rows, -1);
      }
      try (statement) {
        return changed(statement.getLargeUpdateCount());
      }
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  /**
   * The engine's own result set, which is complete and stays readable while other statements run.
   */
  public Optional<ResultSet> rows() {
    return Optional.ofNullable(rows);
  }

  /** How many rows the statement changed, or -1 if it is not one that changes rows. */
  public long count() {
    return count;
  }

  @Override
  public void close() {
    try {
      if (statement != null) {
        statement.close();
      }
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }
}
