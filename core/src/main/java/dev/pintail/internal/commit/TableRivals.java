package dev.pintail.internal.commit;

import static dev.pintail.model.ChangeKind.DELETED_FROM_TABLE;
import static dev.pintail.model.ChangeKind.INLINED_DELETE;
import static dev.pintail.model.ChangeKind.INLINED_INSERT;
import static dev.pintail.model.ChangeKind.INLINE_FLUSH;
import static dev.pintail.model.ChangeKind.INSERTED_INTO_TABLE;
import static dev.pintail.model.ChangeKind.MERGE_ADJACENT;
import static dev.pintail.model.ChangeKind.REWRITE_DELETE;

import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.TableId;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.function.LongPredicate;

/** The rival snapshots, by what they did to one table. */
final class TableRivals {
  final Rivals all;
  final LongPredicate appendedBlindly;

  /** Those that added rows, and are not known to have done so blindly. */
  final NavigableSet<Long> adders;

  final NavigableSet<Long> rewrites;
  private final TableId table;

  TableRivals(Rivals all, TableId table) {
    this.all = all;
    this.table = table;
    this.appendedBlindly = all.isOneThat(changes -> changes.appendsBlindly(table));
    this.adders = all.that(this::addsAfterReading);
    this.rewrites = all.that(changes -> changes.has(REWRITE_DELETE, table));
  }

  /** The last that did more than to append blindly. */
  long lastChange() {
    return all.lastThat(
        changes ->
            addsAfterReading(changes)
                || has(changes, DELETED_FROM_TABLE, INLINED_DELETE)
                || moves(changes));
  }

  long lastInsert() {
    return all.lastThat(changes -> has(changes, INSERTED_INTO_TABLE, INLINED_INSERT));
  }

  long lastMove() {
    return all.lastThat(this::moves);
  }

  /** Whether a moved row with the id of one of ours could be another row, or another version. */
  boolean mayHaveConfusedIds() {
    // Only Pintail guards its compactions, and only its own are sure to keep ids.
    long foreign =
        all.lastThat(
            changes ->
                has(changes, MERGE_ADJACENT, REWRITE_DELETE)
                    && !changes.hasGuard(INLINE_FLUSH, table));
    return foreign > all.base.id() || mayHaveRewrittenUpdates();
  }

  /** A rewrite forgets which snapshot wrote each row, so a new version then looks like the old. */
  boolean mayHaveRewrittenUpdates() {
    return !rewrites.isEmpty() && adders.floor(rewrites.last()) != null;
  }

  /** Expiry of our own snapshot removes the files that the next one has ended. */
  boolean mayHaveLostFiles() {
    return all.hasBaseExpired()
        && all.isOneThat(changes -> has(changes, DELETED_FROM_TABLE, REWRITE_DELETE))
            .test(all.base.id() + 1);
  }

  private boolean addsAfterReading(ChangeSummary changes) {
    return has(changes, INSERTED_INTO_TABLE, INLINED_INSERT) && !changes.appendsBlindly(table);
  }

  private boolean moves(ChangeSummary changes) {
    return has(changes, INLINE_FLUSH, MERGE_ADJACENT, REWRITE_DELETE);
  }

  private boolean has(ChangeSummary changes, ChangeKind... kinds) {
    return Arrays.stream(kinds).anyMatch(kind -> changes.has(kind, table));
  }
}
