package dev.pintail.internal.catalog.connection;

import dev.pintail.internal.catalog.state.ChecksumStore;
import dev.pintail.internal.catalog.state.Checksums;
import dev.pintail.model.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one catalog transaction, collected first so that rows for one table go in together.
 * Statements run before all inserts.
 */
public final class Writes {
  private static final int MAX_ROWS_PER_INSERT = 256;
  private static final int MAX_PARAMETERS = 8_000;
  private static final int MAX_IDS_PER_STATEMENT = 1_000;

  /** A value that stands for the time at which it is written. */
  public enum Moment {
    OF_WRITING
  }

  /** A table to insert into, and the SQL of one of its rows. */
  public record Target(String table, String row) {
    public static Target of(String table, int columns) {
      return new Target(table, "(" + placeholders(columns) + ")");
    }
  }

  private record Call(String sql, List<@Nullable Object> parameters) {}

  private final List<Call> statements = new ArrayList<>();
  private final List<String> newTables = new ArrayList<>();
  private final Map<Target, List<List<@Nullable Object>>> inserts = new LinkedHashMap<>();

  /** Of the files that are registered. */
  public final Checksums checksums = new Checksums();

  public static String placeholders(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  /** An {@code end_snapshot} as it is stored. */
  public static @Nullable Long end(long end) {
    return end == Snapshot.NEVER ? null : end;
  }

  public void execute(String sql, @Nullable Object... parameters) {
    statements.add(new Call(sql, Arrays.asList(parameters)));
  }

  public void createTable(String name, String columns) {
    execute("CREATE TABLE " + name + "(" + columns + ")");
    newTables.add(name);
  }

  /**
   * Runs a statement that ends in {@code IN} for all the ids, which follow the other parameters.
   */
  public void executeIn(String sql, Collection<?> ids, @Nullable Object... parameters) {
    List<?> all = new ArrayList<>(ids);
    for (int start = 0; start < all.size(); start += MAX_IDS_PER_STATEMENT) {
      List<?> some = all.subList(start, Math.min(all.size(), start + MAX_IDS_PER_STATEMENT));
      List<@Nullable Object> values = new ArrayList<>(Arrays.asList(parameters));
      values.addAll(some);
      statements.add(new Call(sql + " (" + placeholders(some.size()) + ")", values));
    }
  }

  public void insert(CatalogTable table, @Nullable Object... values) {
    insert(table.target, Arrays.asList(values));
  }

  public void insert(Target target, List<@Nullable Object> values) {
    inserts.computeIfAbsent(target, unused -> new ArrayList<>()).add(values);
  }

  public void applyTo(CatalogSession session) {
    Instant now = session.now();
    ChecksumStore.insert(session, this, checksums);
    statements.forEach(call -> session.executeWith(call.sql, call.parameters));
    newTables.forEach(table -> TableRights.matchLake(session, table));
    inserts.forEach(
        (target, rows) -> {
          int step =
              Math.max(1, Math.min(MAX_ROWS_PER_INSERT, MAX_PARAMETERS / rows.get(0).size()));
          for (int start = 0; start < rows.size(); start += step) {
            List<List<@Nullable Object>> some =
                rows.subList(start, Math.min(rows.size(), start + step));
            List<@Nullable Object> values = new ArrayList<>();
            some.forEach(values::addAll);
            values.replaceAll(value -> value == Moment.OF_WRITING ? now : value);
            String tuples = String.join(", ", Collections.nCopies(some.size(), target.row));
            session.executeWith("INSERT INTO " + target.table + " VALUES " + tuples, values);
          }
        });
  }
}
