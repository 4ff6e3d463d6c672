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

import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.internal.transaction.Workspace;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.TableLayout;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides whether changes to a table's rows and files still hold after what rivals did to it. */
final class RowConflicts {
  /** What a transaction does to a table, and what no rival may have done to it meanwhile. */
  private enum Action {
    /**
     * The rows cannot depend on rows that the transaction never read, so it may as well have come
     * later.
     */
    APPEND("inserts into", DROPPED_TABLE, ALTERED_TABLE),
    INSERT_AFTER_READING("inserts into", DELETED_FROM_TABLE, INLINED_DELETE),
    TRY_TO_DELETE(
        "deletes from", DROPPED_TABLE, ALTERED_TABLE, INSERTED_INTO_TABLE, INLINED_INSERT),
    DEPEND_ON_ALL_ROWS("undoes changes to", DELETED_FROM_TABLE, INLINED_DELETE),
    DELETE_FROM_FILES("deletes from", MERGE_ADJACENT, REWRITE_DELETE, COMPACTED_TABLE),
    DELETE_INLINE("deletes from", INLINED_DELETE, INLINE_FLUSH),
    FLUSH("flushes", DROPPED_TABLE, INLINED_DELETE, INLINE_FLUSH),
    FLUSH_DELETIONS("flushes", MERGE_ADJACENT, REWRITE_DELETE, COMPACTED_TABLE),
    COMPACT(
        "compacts",
        DROPPED_TABLE,
        DELETED_FROM_TABLE,
        MERGE_ADJACENT,
        REWRITE_DELETE,
        COMPACTED_TABLE),
    /** Its files take the table's columns as they were, and begin after the rival. */
    REWRITE("compacts", ALTERED_TABLE),
    ADD_NOT_NULL("adds NOT NULL to", INSERTED_INTO_TABLE, INLINED_INSERT);

    private final String verb;

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<ChangeKind> forbidden;

    Action(String verb, ChangeKind... forbidden) {
      this.verb = verb;
      this.forbidden = List.of(forbidden);
    }
  }

  private RowConflicts() {}

  static void check(Workspace workspace, TableCommit commit, Rivals rivals) {
    Table table = commit.table;
    if (!table.isCommitted()) {
      return;
    }
    String name = "table \"" + workspace.definitions.nameOf(table) + "\"";
    for (Action action : actions(workspace, commit)) {
      if (action == Action.APPEND && rivals.head.schemaVersion() == rivals.base.schemaVersion()) {
        continue; // No table has been altered or dropped.
      }
      String ours = action.verb + " " + name;
      rivals.forbid(action.forbidden, table.id(), ours);
      if (!rivals.changes().complete()
          && !(action == Action.APPEND && isStillDefined(workspace, table, rivals))) {
        throw rivals.conflict(
            ours,
            "has expired or is not understood, so its changes are unknown",
            summary -> !summary.complete());
      }
    }
    checkFiles(workspace, commit, rivals, name);
  }

  private static Set<Action> actions(Workspace workspace, TableCommit commit) {
    TableChanges changes = commit.changes;
    boolean inserts =
        commit.kinds.contains(INSERTED_INTO_TABLE) || commit.kinds.contains(INLINED_INSERT);
    Set<Action> actions = EnumSet.allOf(Action.class);
    actions.removeIf(
        action ->
            !switch (action) {
              case APPEND -> inserts;
              case INSERT_AFTER_READING -> inserts && workspace.hasRead(commit.table.id());
              case TRY_TO_DELETE -> changes.triedToDelete;
              case DEPEND_ON_ALL_ROWS -> changes.dependsOnAllRows;
              case DELETE_FROM_FILES ->
                  !changes.fileDeletes.isEmpty() || !changes.inlinedDeletes.isEmpty();
              case DELETE_INLINE -> commit.kinds.contains(INLINED_DELETE);
              case FLUSH -> !changes.flushedTables.isEmpty() || !changes.flushedDeletions.isEmpty();
              case FLUSH_DELETIONS -> !changes.flushedDeletions.isEmpty();
              case COMPACT ->
                  commit.kinds.contains(MERGE_ADJACENT) || commit.kinds.contains(REWRITE_DELETE);
              case REWRITE -> commit.kinds.contains(REWRITE_DELETE);
              case ADD_NOT_NULL -> workspace.lake.constrained.contains(commit.table.id());
            });
    return actions;
  }

  private static boolean isStillDefined(Workspace workspace, Table table, Rivals rivals) {
    return workspace
        .catalog
        .definitionsIn(rivals.session, rivals.head)
        .findTable(table.id())
        .equals(workspace.baseDefinitions.findTable(table.id()));
  }

  /**
   * Two transactions may delete from different files. The entries do not tell which, so look at the
   * files themselves.
   */
  private static void checkFiles(
      Workspace workspace, TableCommit commit, Rivals rivals, String name) {
    TableChanges changes = commit.changes;
    Table table = commit.table;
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
    TableLayout now = workspace.catalog.layoutIn(rivals.session, table, rivals.head.id());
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
            "changes the file \"%s\" of %s".formatted(LakePaths.fileName(file.path()), name),
            "has deleted from the same file",
            touchesFiles);
      }
    }
  }
}
