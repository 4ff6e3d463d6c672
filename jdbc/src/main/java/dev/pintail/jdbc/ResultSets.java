package dev.pintail.jdbc;

import dev.pintail.jdbc.internal.PintailResultSet;
import dev.pintail.sql.internal.session.Result;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Gives the driver's exact values to code that runs statements in a session of its own. */
public final class ResultSets {
  private ResultSets() {}

  /** A view of a result that has rows. It moves the cursor of {@link Result#rows}. */
  public static ResultSet of(Result result) throws SQLException {
    return new PintailResultSet(result, null, 0, closed -> {});
  }
}
