package dev.pintail.internal.commit;

import static dev.pintail.model.ChangeKind.ALTERED_TABLE;
import static dev.pintail.model.ChangeKind.COMPACTED_TABLE;
import static dev.pintail.model.ChangeKind.DROPPED_TABLE;

import dev.pintail.internal.catalog.store.LayoutLoader;
import dev.pintail.internal.scan.ScanPlanner;
import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.internal.transaction.Read;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.Table;
import dev.pintail.model.file.Projection;
import dev.pintail.model.file.TableLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Brings a transaction's changes to one table onto the newest snapshot, or finds that they
 * conflict. Every pass starts from the transaction's own changes, and gives the same result for the
 * same snapshot, under the lock or not.
 */
final class Rebase {
  /** The changes, if there has been no rival. */
  final TableCommit unopposed;

  /** Then only its reads are checked, and even a blind append would be lost with it. */
  private final boolean isDropped;

  private final ChangeLog log;
  private final Table table;
  private final TableChanges changes;
  private final Rivals rivals;
  private final CommitFiles files;
  private final RowFinder finder;
  private final List<ReadCheck> checks = new ArrayList<>();

  /** Whether a blind append can be a conflict too. */
  final boolean hasConstraints;

  /** The result of the last pass outside the lock, which has seen the rivals up to a snapshot. */
  private TableCommit prepared;

  private long preparedAt;

  Rebase(ChangeLog log, Table table, ScanPlanner planner, Rivals rivals, CommitFiles files) {
    this.log = log;
    this.table = table;
    this.isDropped = log.definitions().findTable(table.id()).isEmpty();
    this.changes = isDropped ? new TableChanges() : log.changesTo(table.id());
    this.rivals = rivals;
    this.files = files;
    this.finder = new RowFinder(table, files);
    this.unopposed = new TableCommit(log, table, changes, () -> log.committedLayout(table));
    this.prepared = unopposed;
    this.preparedAt = log.base.id();
    Collection<Read> constraints =
        isDropped
            ? log.readsOf(table.id())
            : log.lake().constraints.stream()
                .filter(absent -> absent.table().id().equals(table.id()))
                .toList();
    this.hasConstraints = !constraints.isEmpty();
    checks.addAll(ReadCheck.of(planner, constraints, true));
    if (changes.insertsRows() || changes.triedToDelete || isDropped) {
      checks.addAll(ReadCheck.of(planner, log.readsOf(table.id()), false));
    }
  }

  /** Whether a rival's changes to rows can matter, and so ours to a rival. */
  boolean dependsOnRows() {
    return table.isCommitted()
        && (!checks.isEmpty() || changes.deletesCommittedRows() || changes.movesRows());
  }

  boolean movesRows() {
    return changes.movesRows();
  }

  /** Reads the catalog now, and gives the rest of the pass, which needs no session. */
  Supplier<TableCommit> begin(Look look) {
    if (!table.isCommitted() || look.head().id() == log.base.id()) {
      return () -> unopposed;
    }
    Table now = definitionIn(look);
    Optional<Drift> drift = dependsOnRows() ? driftIn(look) : Optional.empty();
    return () -> {
      TableCommit commit = drift.map(this::across).orElse(prepared);
      if (!look.locked()) {
        prepared = commit;
        preparedAt = look.head().id();
      }
      return now.columns().size() == table.columns().size() ? commit : widened(commit, now);
    };
  }

  /** The table as our new rows must fit it. */
  private Table definitionIn(Look look) {
    boolean isWritten = !changes.isEmpty() || changes.triedToDelete;
    // With the same schema version, no table has been altered or dropped.
    if (!isWritten || look.head().schemaVersion() == log.base.schemaVersion()) {
      return table;
    }
    rivals.readIn(look).forbid(List.of(DROPPED_TABLE), table.id(), doing());
    // A rewrite's files take the table's columns as they were, and begin after the rival.
    if (changes.triedToDelete || !changes.rewrittenFiles.isEmpty()) {
      rivals.forbid(List.of(ALTERED_TABLE), table.id(), doing());
    }
    Predicate<ChangeSummary> alters = rival -> rival.has(ALTERED_TABLE, table.id());
    if (!changes.insertsRows() || (rivals.areKnown() && rivals.lastThat(alters) == log.base.id())) {
      return table;
    }
    Table before = log.baseDefinitions.findTable(table.id()).orElseThrow();
    Table now =
        log.catalog.definitionsIn(look.session(), look.head()).findTable(table.id()).orElse(null);
    if (now == null || !takesRowsOf(before, now)) {
      rivals.forbid(List.of(ALTERED_TABLE), table.id(), doing());
      throw rivals.unknown(doing());
    }
    return now.columns().size() == before.columns().size() ? table : now;
  }

  /** Whether it has only gained columns that give our rows what an insert would give them now. */
  private boolean takesRowsOf(Table before, Table now) {
    int kept = before.columns().size();
    Predicate<Column> isOptional =
        column ->
            column.nullable()
                && Objects.equals(
                    column.defaultValue(),
                    Optional.ofNullable(column.initialDefault())
                        .map(ColumnDefault::literal)
                        .orElse(null));
    return now.unsupported() == null
        && now.columns().stream().limit(kept).toList().equals(before.columns())
        && now.columns().stream().skip(kept).allMatch(isOptional)
        && now.partitioning().equals(before.partitioning())
        && now.sortKeys().equals(before.sortKeys())
        && (changes.newRows.isEmpty() || log.catalog.inlined().canWrite(now.columns()));
  }

  private TableCommit widened(TableCommit commit, Table now) {
    TableChanges wide = commit.changes.copy();
    wide.newRows.replaceAll(new Projection(table.columns(), now.columns(), files.zone())::apply);
    return commit.with(now, wide);
  }

  /** Empty if nothing that matters has happened since the last pass outside the lock. */
  private Optional<Drift> driftIn(Look look) {
    TableRivals theirs = new TableRivals(rivals.readIn(look), table.id());
    if (!rivals.areKnown() || theirs.mayHaveLostFiles()) {
      throw rivals.unknown(doing());
    }
    rivals.forbid(List.of(COMPACTED_TABLE), table.id(), doing());
    if (theirs.lastChange() <= preparedAt
        && !(hasConstraints && theirs.lastInsert() > preparedAt)) {
      return Optional.empty();
    }
    TableLayout known = prepared.layout();
    if (look.locked()
        && rivals.lastThat(rival -> LayoutLoader.replaces(rival, table.id())) > known.loadedAt()) {
      throw Unready.refusal(Unready.Need.CATCH_UP);
    }
    TableLayout now = log.catalog.layoutIn(look.session(), table, known, look.head().id());
    return Optional.of(new Drift(table, unopposed.layout(), now, theirs, files, doing()));
  }

  private TableCommit across(Drift drift) {
    checks.forEach(check -> check.check(drift));
    TableChanges rebased = changes.copy();
    new CarriedDeletes(drift, finder, rebased).apply();
    new MovedDeletes(drift, finder, unopposed.deletesInlining(), rebased).apply();
    return new TableCommit(log, table, rebased, drift::after);
  }

  private String doing() {
    if (isDropped) {
      return "replaces table \"" + log.baseDefinitions.nameOf(table) + "\"";
    }
    String verb =
        changes.triedToDelete
            ? "changes rows of"
            : changes.insertsRows() ? "inserts into" : changes.movesRows() ? "maintains" : "alters";
    return verb + " table \"" + log.definitions().nameOf(table) + "\"";
  }
}
