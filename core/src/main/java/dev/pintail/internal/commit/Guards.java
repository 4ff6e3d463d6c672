package dev.pintail.internal.commit;

import static dev.pintail.model.ChangeKind.DELETED_FROM_TABLE;
import static dev.pintail.model.ChangeKind.INLINED_INSERT;
import static dev.pintail.model.ChangeKind.INLINE_FLUSH;
import static dev.pintail.model.ChangeKind.INSERTED_INTO_TABLE;
import static dev.pintail.model.ChangeKind.MERGE_ADJACENT;
import static dev.pintail.model.ChangeKind.REWRITE_DELETE;

import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.ChangeKind;
import java.util.EnumSet;
import java.util.Set;

/**
 * The entries that make DuckDB's commit fail where its own checks would miss ours, and it would
 * lose a delete, double rows or bring deleted ones back.
 */
final class Guards {
  private Guards() {}

  /** Those that the commit's true entries, {@code kinds}, do not already amount to. */
  static Set<ChangeKind> of(Set<ChangeKind> kinds, TableChanges changes, boolean upserts) {
    Set<ChangeKind> guards = EnumSet.noneOf(ChangeKind.class);
    boolean deletesInCatalog = !changes.inlinedDeletes.isEmpty();
    if (deletesInCatalog) {
      // Stops its merge and its rewrite.
      guards.add(DELETED_FROM_TABLE);
    }
    if ((deletesInCatalog || kinds.contains(DELETED_FROM_TABLE))
        && !kinds.contains(INSERTED_INTO_TABLE)) {
      // Stops its deletes of both kinds, and its flush of deletions.
      guards.add(INLINED_INSERT);
    }
    if (kinds.contains(MERGE_ADJACENT) || kinds.contains(REWRITE_DELETE)) {
      // Stops its small deletes.
      guards.add(INLINE_FLUSH);
    }
    if (upserts && !kinds.contains(ChangeKind.INLINED_DELETE)) {
      // Stops its inserts, which may have looked for the same key, as an update would.
      guards.add(DELETED_FROM_TABLE);
    }
    guards.removeAll(kinds);
    return guards;
  }
}
