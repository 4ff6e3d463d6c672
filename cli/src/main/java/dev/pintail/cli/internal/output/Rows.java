package dev.pintail.cli.internal.output;

import dev.pintail.jdbc.ResultSets;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.session.Result;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result, read once from its first row to its last. Columns count from 0. */
public final class Rows {
  /** A column, with the name of its type in SQL. */
  record Column(String name, String type, boolean isNumber) {
    Column(String name, String type) {
      this(name, type, TypeNames.isNumber(type));
    }
  }

  private final ResultSet results;
  private final ResultSet engineResults;
  private final Runnable checkCancelled;
  private final List<Column> columns = new ArrayList<>();
  private long count;

  public Rows(Result result, Runnable checkCancelled) {
    this.engineResults = result.rows().orElseThrow();
    this.checkCancelled = checkCancelled;
    try {
      this.results = ResultSets.of(result);
      ResultSetMetaData described = engineResults.getMetaData();
      for (int i = 1; i <= described.getColumnCount(); i++) {
        columns.add(new Column(described.getColumnLabel(i), described.getColumnTypeName(i)));
      }
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  List<Column> columns() {
    return columns;
  }

  /** Whether these are the columns with which a procedure says that it has nothing to tell. */
  public boolean isAcknowledgement() {
    return columns.equals(List.of(new Column("Success", "BOOLEAN")));
  }

  /** Whether this comes from EXPLAIN, whose second column is a drawing. */
  boolean isPlan() {
    return columns.stream()
        .map(Column::name)
        .toList()
        .equals(List.of("explain_key", "explain_value"));
  }

  public boolean next() {
    checkCancelled.run();
    try {
      boolean found = results.next();
      count += found ? 1 : 0;
      return found;
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  /** How many have been read. */
  public long count() {
    return count;
  }

  /** The value as DuckDB prints it. */
  public @Nullable String text(int column) {
    try {
      return results.getString(column + 1);
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  /** As DuckDB's driver gives it, which keeps the names of fields and tells JSON from text. */
  @Nullable Object object(int column) {
    try {
      return engineResults.getObject(column + 1);
    } catch (SQLException | DateTimeException e) {
      throw unreadable(e);
    }
  }

  static LakeException unreadable(Exception e) {
    return new LakeException(
        ErrorCode.INVALID_VALUE, "Cannot read the result: " + e.getMessage(), e);
  }
}
