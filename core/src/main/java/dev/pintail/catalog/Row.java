package dev.pintail.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.Snapshot;
import dev.pintail.model.Type;
import dev.pintail.model.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The current row of a catalog query. Columns count from 1. */
record Row(ResultSet results) {
  /** Turns a row into a value. */
  interface Mapper<T> {
    T map(Row row) throws SQLException;
  }

  long number(int column) throws SQLException {
    return results.getLong(column);
  }

  @Nullable Long optionalNumber(int column) throws SQLException {
    long value = results.getLong(column);
    return results.wasNull() ? null : value;
  }

  /** An {@code end_snapshot}. */
  long end(int column) throws SQLException {
    return requireNonNullElse(optionalNumber(column), Snapshot.NEVER);
  }

  String text(int column) throws SQLException {
    return requireNonNullElse(results.getString(column), "");
  }

  @Nullable String optionalText(int column) throws SQLException {
    return results.getString(column);
  }

  boolean flag(int column) throws SQLException {
    return results.getBoolean(column);
  }

  @Nullable Boolean optionalFlag(int column) throws SQLException {
    boolean value = results.getBoolean(column);
    return results.wasNull() ? null : value;
  }

  UUID uuid(int column) throws SQLException {
    String text = results.getString(column);
    return text == null ? new UUID(0, 0) : (UUID) ValueText.parse(Type.UUID, text);
  }

  /** A time that was selected as text. */
  Instant time(int column) throws SQLException {
    return (Instant) ValueText.parse(Type.TIMESTAMPTZ, text(column));
  }

  /** A path, and in the next column whether it is relative to {@code parent}. */
  String path(int column, String parent) throws SQLException {
    String path = results.getString(column);
    if (path == null) {
      return parent;
    }
    return flag(column + 1) ? parent + path : path;
  }
}
