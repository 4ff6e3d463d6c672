package dev.pintail.cli.internal.output;

import dev.pintail.engine.Cursor;
import dev.pintail.sql.Result;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A result, read once from its first row to its last. Columns count from 0. */
public final class Rows {
  /** A column, with the name of its type in SQL. */
  record Column(String name, String type, boolean isNumber) {
    Column(String name, String type) {
      this(name, type, NUMBER.matcher(type).matches());
    }
  }

  private static final Pattern NUMBER =
      Pattern.compile(
          "U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|FLOAT|DOUBLE|DECIMAL(\\(\\d+,"
              + " ?\\d+\\))?");

  private final Cursor cursor;
  private final Runnable checkCancelled;
  private final List<Column> columns;
  private long count;

  public Rows(Result result, Runnable checkCancelled) {
    this.cursor = result.rows().orElseThrow();
    this.checkCancelled = checkCancelled;
    this.columns =
        cursor.columns().stream().map(column -> new Column(column.name(), column.type())).toList();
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
    boolean found = cursor.next();
    count += found ? 1 : 0;
    return found;
  }

  /** How many have been read. */
  public long count() {
    return count;
  }

  /** The value as DuckDB prints it. */
  public @Nullable String text(int column) {
    return cursor.getText(column);
  }

  <T> @Nullable T build(int column, Cursor.ValueBuilder<T> builder) {
    return cursor.get(column, builder);
  }
}
