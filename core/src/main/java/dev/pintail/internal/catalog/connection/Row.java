package dev.pintail.internal.catalog.connection;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.FileId;
import dev.pintail.model.Id;
import dev.pintail.model.SchemaId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The current row of a catalog query. Columns count from 1. */
public record Row(ResultSet results) {
  /** Turns a row into a value. */
  public interface Mapper<T> {
    T map(Row row) throws SQLException;
  }

  /** Takes in a row. */
  public interface Visitor {
    void visit(Row row) throws SQLException;
  }

  public long number(int column) throws SQLException {
    return results.getLong(column);
  }

  public @Nullable Long optionalNumber(int column) throws SQLException {
    long value = results.getLong(column);
    return results.wasNull() ? null : value;
  }

  public SchemaId schemaId(int column) throws SQLException {
    return new SchemaId(number(column));
  }

  public TableId tableId(int column) throws SQLException {
    return new TableId(number(column));
  }

  public FileId fileId(int column) throws SQLException {
    return new FileId(number(column));
  }

  public <T extends Id> @Nullable T optionalId(int column, LongFunction<T> type)
      throws SQLException {
    Long value = optionalNumber(column);
    return value == null ? null : type.apply(value);
  }

  /** An {@code end_snapshot}. */
  public long end(int column) throws SQLException {
    return requireNonNullElse(optionalNumber(column), Snapshot.NEVER);
  }

  public String text(int column) throws SQLException {
    return requireNonNullElse(results.getString(column), "");
  }

  public @Nullable String optionalText(int column) throws SQLException {
    return results.getString(column);
  }

  public boolean flag(int column) throws SQLException {
    return results.getBoolean(column);
  }

  public @Nullable Boolean optionalFlag(int column) throws SQLException {
    boolean value = results.getBoolean(column);
    return results.wasNull() ? null : value;
  }

  public UUID uuid(int column) throws SQLException {
    String text = results.getString(column);
    return text == null ? new UUID(0, 0) : (UUID) ValueText.parse(Type.UUID, text);
  }

  /** A time that was selected as text. */
  public Instant time(int column) throws SQLException {
    return (Instant) ValueText.parse(Type.TIMESTAMPTZ, text(column));
  }

  /** A path, and in the next column whether it is relative to {@code parent}. */
  public String path(int column, String parent) throws SQLException {
    String path = results.getString(column);
    if (path == null) {
      return parent;
    }
    return flag(column + 1) ? parent + path : path;
  }
}
