package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Condition;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.internal.catalog.state.StateTable;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Names;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Tables that outlive a restore. A dump that is restored over a PostgreSQL catalog replaces only
 * the tables that it has, so inlined tables from after the dump stay. They must go before the lake
 * gives their ids out again: their names would be taken, and their deletes would hit other rows.
 */
public final class RestoreLeftovers {
  /** A new lake and a restore both create this table before any inlined one. */
  private static final String GENERATION = "CAST(CAST('ducklake_column' AS regclass) AS oid)";

  private volatile long cleanGeneration;

  /** Must be called under the write lock. Returns whether there was anything to remove. */
  public static boolean remove(CatalogSession session) {
    if (session.dialect().kind() != CatalogKind.POSTGRES) {
      return false;
    }
    // Object ids can wrap around, so age only picks the tables to look at.
    List<String> older =
        session.texts(
            "SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM"
                + " pg_namespace WHERE nspname = current_schema()) AND oid < "
                + GENERATION);
    if (older.isEmpty()) {
      return false;
    }
    Predicate<String> unregistered = InlinedStore.retired(session);
    boolean removed = false;
    for (String table : older) {
      if (unregistered.test(table)) {
        session.execute("DROP TABLE " + Names.quote(table));
        removed = true;
      } else if (InlinedDeletionStore.isTableName(table)) {
        removed |= InlinedDeletionStore.removeLost(session, table);
      } else if (table.equals(StateTable.LOADED_FILE.sqlName())) {
        removed |= State.removeLost(session);
      }
    }
    return removed;
  }

  /** There has been no restore since {@link #removal} last found nothing to remove. */
  public Condition areNone() {
    return Condition.of(GENERATION + " = ?", cleanGeneration);
  }

  /**
   * Gives what a writer runs before it makes a snapshot. Whether there has been a restore is asked
   * with the session's next request.
   */
  public Runnable removal(CatalogSession session) {
    if (session.dialect().kind() != CatalogKind.POSTGRES) {
      return () -> {};
    }
    Supplier<List<Long>> asked = session.queryLater("SELECT " + GENERATION, row -> row.number(1));
    return () -> {
      long generation = asked.get().get(0);
      // A removal may yet be rolled back, so the next writer looks again.
      if (generation != cleanGeneration && !remove(session)) {
        cleanGeneration = generation;
      }
    };
  }
}
