package dev.pintail.internal.commit;

import static dev.pintail.model.ChangeKind.ALTERED_TABLE;
import static dev.pintail.model.ChangeKind.COMPACTED_TABLE;
import static dev.pintail.model.ChangeKind.DELETED_FROM_TABLE;
import static dev.pintail.model.ChangeKind.DROPPED_TABLE;
import static dev.pintail.model.ChangeKind.INLINED_DELETE;
import static dev.pintail.model.ChangeKind.INLINED_INSERT;
import static dev.pintail.model.ChangeKind.INLINE_FLUSH;
import static dev.pintail.model.ChangeKind.INSERTED_INTO_TABLE;
import static dev.pintail.model.ChangeKind.MERGE_ADJACENT;
import static dev.pintail.model.ChangeKind.REWRITE_DELETE;
import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.Definitions;
import dev.pintail.model.FileId;
import dev.pintail.model.LakeException;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.TableLayout;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides whether changes to a table's rows and files still hold after what rivals did to it. */
record RowConflicts(ChangeLog log, Table table, Rivals rivals) {
  /** Each thing that a transaction does to a table, and what no rival may have done meanwhile. */
  void check(TableCommit commit) {
    if (!table.isCommitted()) {
      return;
    }
    TableChanges changes = commit.changes;
    Set<ChangeKind> kinds = commit.kinds;
    boolean inserts = kinds.contains(INSERTED_INTO_TABLE) || kinds.contains(INLINED_INSERT);
    // The rows cannot depend on rows that the transaction never read, so it may as well have come
    // later. With the same schema version, no table has been altered or dropped.
    if (inserts && rivals.head.schemaVersion() != rivals.base.schemaVersion()) {
      rivals.forbid(List.of(DROPPED_TABLE, ALTERED_TABLE), table.id(), "inserts into " + name());
      if (!rivals.changes().complete() && !isStillDefined()) {
        throw unknownChanges("inserts into");
      }
    }
    if (inserts && log.hasRead(table.id())) {
      forbid("inserts into", DELETED_FROM_TABLE, INLINED_DELETE);
    }
    if (changes.triedToDelete) {
      forbid("deletes from", DROPPED_TABLE, ALTERED_TABLE, INSERTED_INTO_TABLE, INLINED_INSERT);
    }
    if (changes.dependsOnAllRows) {
      forbid("undoes changes to", DELETED_FROM_TABLE, INLINED_DELETE);
    }
    if (!changes.fileDeletes.isEmpty() || !changes.inlinedDeletes.isEmpty()) {
      forbid("deletes from", MERGE_ADJACENT, REWRITE_DELETE, COMPACTED_TABLE);
    }
    if (kinds.contains(INLINED_DELETE)) {
      forbid("deletes from", INLINED_DELETE, INLINE_FLUSH);
    }
    if (!changes.flushedTables.isEmpty() || !changes.flushedDeletions.isEmpty()) {
      forbid("flushes", DROPPED_TABLE, INLINED_DELETE, INLINE_FLUSH);
    }
    if (!changes.flushedDeletions.isEmpty()) {
      forbid("flushes", MERGE_ADJACENT, REWRITE_DELETE, COMPACTED_TABLE);
    }
    if (kinds.contains(MERGE_ADJACENT) || kinds.contains(REWRITE_DELETE)) {
      forbid(
          "compacts",
          DROPPED_TABLE,
          DELETED_FROM_TABLE,
          MERGE_ADJACENT,
          REWRITE_DELETE,
          COMPACTED_TABLE);
    }
    if (kinds.contains(REWRITE_DELETE)) {
      // Its files take the table's columns as they were, and begin after the rival.
      forbid("compacts", ALTERED_TABLE);
    }
    if (log.lake().constrained.contains(table.id())) {
      forbid("adds NOT NULL to", INSERTED_INTO_TABLE, INLINED_INSERT);
    }
    checkFiles(changes);
  }

  private void forbid(String verb, ChangeKind... kinds) {
    rivals.forbid(List.of(kinds), table.id(), verb + " " + name());
    if (!rivals.changes().complete()) {
      throw unknownChanges(verb);
    }
  }

  private LakeException unknownChanges(String verb) {
    String theirs = "has expired or is not understood, so its changes are unknown";
    return rivals.conflict(verb + " " + name(), theirs, summary -> !summary.complete());
  }

  private String name() {
    return "table \"" + log.definitions().nameOf(table) + "\"";
  }

  private boolean isStillDefined() {
    Definitions now = log.catalog.definitionsIn(rivals.session, rivals.head);
    return now.findTable(table.id()).equals(log.baseDefinitions.findTable(table.id()));
  }

  /**
   * Two transactions may delete from different files. The entries do not tell which, so look at the
   * files themselves.
   */
  private void checkFiles(TableChanges changes) {
    Predicate<ChangeSummary> touchesFiles =
        summary ->
            Stream.of(DELETED_FROM_TABLE, INLINED_DELETE, INLINE_FLUSH)
                .anyMatch(kind -> summary.has(kind, table.id()));
    Set<FileId> ours =
        Stream.of(
                changes.fileDeletes.keySet(),
                changes.inlinedDeletes.keySet(),
                changes.flushedDeletions,
                changes.mergedFiles,
                changes.rewrittenFiles)
            .flatMap(Set::stream)
            .filter(id -> id.isCommitted())
            .collect(toSet());
    if (ours.isEmpty() || !touchesFiles.test(rivals.changes())) {
      return;
    }
    Snapshot base = rivals.base;
    TableLayout now = log.catalog.layoutIn(rivals.session, table, rivals.head.id());
    for (DataFile file : now.files()) {
      if (!ours.contains(file.id())) {
        continue;
      }
      // A replaced delete file is dated back, but its id shows that it is new.
      boolean changed =
          (file.end() != Snapshot.NEVER && file.end() > base.id())
              || now.deleteFilesOf(file.id()).stream()
                  .anyMatch(deletes -> deletes.id().value() >= base.nextFileId())
              || !now.inlinedDeletionsOf(file.id()).stamped(stamp -> stamp > base.id()).isEmpty();
      if (changed) {
        throw rivals.conflict(
            "changes the file \"%s\" of %s".formatted(LakePaths.fileName(file.path()), name()),
            "has deleted from the same file",
            touchesFiles);
      }
    }
  }
}
