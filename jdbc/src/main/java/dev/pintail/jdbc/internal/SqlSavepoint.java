package dev.pintail.jdbc.internal;

import dev.pintail.model.ErrorCode;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/**
 * A savepoint.
 *
 * @param sql its name in the session, which no other has, even if the application repeats one
 */
record SqlSavepoint(int id, @Nullable String name, String sql) implements Savepoint {
  static SqlSavepoint of(@Nullable Savepoint given) throws SQLException {
    if (given instanceof SqlSavepoint own) {
      return own;
    }
    throw SqlErrors.of(
        ErrorCode.NO_SUCH_SAVEPOINT.sqlState(), "The savepoint is not one of this connection's.");
  }

  @Override
  public int getSavepointId() throws SQLException {
    if (name != null) {
      throw SqlErrors.of("HY010", "A named savepoint has no number.");
    }
    return id;
  }

  @Override
  public String getSavepointName() throws SQLException {
    if (name == null) {
      throw SqlErrors.of("HY010", "The savepoint has no name.");
    }
    return name;
  }
}
