package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.FileId;
import dev.pintail.model.MappingId;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.TableLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table's layout, or only what has changed since an earlier one. */
public record LayoutLoader(
    CatalogSession session, InlinedStore inlined, Table table, LongSupplier newGeneration) {

  /** All other changes only add files, rows and deletions, and end inlined rows. */
  private static final List<ChangeKind> REPLACING =
      List.of(
          ChangeKind.DELETED_FROM_TABLE,
          ChangeKind.INLINE_FLUSH,
          ChangeKind.MERGE_ADJACENT,
          ChangeKind.REWRITE_DELETE,
          ChangeKind.COMPACTED_TABLE,
          ChangeKind.DROPPED_TABLE);

  /** Whether a layout from before these changes has to be read anew. */
  public static boolean replaces(ChangeSummary changes, TableId table) {
    return !changes.complete() || REPLACING.stream().anyMatch(kind -> changes.has(kind, table));
  }

  public TableLayout load(@Nullable TableLayout earlier, long head) {
    if (earlier != null && earlier.loadedAt() <= head) {
      ChangeSummary changes = SnapshotStore.changesBetween(session, earlier.loadedAt(), head);
      if (!replaces(changes, table.id())) {
        return update(earlier, earlier, head, kind -> changes.has(kind, table.id()));
      } else if (keepsInlinedRows(changes)) {
        return update(nothing(), earlier, head, kind -> true);
      }
    }
    TableLayout none = nothing();
    return update(none, none, head, kind -> true);
  }

  /** Of the changes that replace files, these leave the rows in the catalog where they are. */
  private boolean keepsInlinedRows(ChangeSummary changes) {
    return changes.complete()
        && Stream.of(ChangeKind.INLINE_FLUSH, ChangeKind.COMPACTED_TABLE, ChangeKind.DROPPED_TABLE)
            .noneMatch(kind -> changes.has(kind, table.id()));
  }

  private TableLayout nothing() {
    long generation = newGeneration.getAsLong();
    return new TableLayout(-1, generation, List.of(), Map.of(), Map.of(), List.of(), Map.of());
  }

  /** Builds on the files of one earlier layout, and on the inlined rows of that or another. */
  private TableLayout update(
      TableLayout earlier, TableLayout earlierRows, long head, Predicate<ChangeKind> happened) {
    List<DataFile> files = earlier.files();
    Map<FileId, List<DeleteFile>> deleteFiles = earlier.deleteFiles();
    Map<MappingId, NameMapping> mappings = earlier.mappings();
    if (happened.test(ChangeKind.INSERTED_INTO_TABLE)) {
      Supplier<List<DataFile>> added =
          FileStore.dataFiles(
              session, table, files.isEmpty() ? 0 : files.get(files.size() - 1).id().value() + 1);
      // A new file may come with a delete file, under no entry of its own.
      deleteFiles = FileStore.deleteFiles(session, table);
      files = Stream.concat(files.stream(), added.get().stream()).toList();
      if (added.get().stream().anyMatch(file -> file.mappingId() != null)) {
        mappings = MappingStore.read(session, table.id());
      }
    }
    Map<FileId, Deletions> deletions = earlier.inlinedDeletions();
    if (happened.test(ChangeKind.INLINED_DELETE) && (earlier.loadedAt() < 0 || !files.isEmpty())) {
      Map<FileId, Deletions> all = new HashMap<>(deletions);
      InlinedDeletionStore.readAfter(session, table.id(), earlier.loadedAt())
          .forEach((id, more) -> all.merge(id, more, Deletions::plus));
      deletions = all;
    }
    List<InlinedTable> tables = earlierRows.inlinedTables();
    if (happened.test(ChangeKind.INLINED_INSERT) || happened.test(ChangeKind.INLINED_DELETE)) {
      tables = inlined.load(session, table.id(), tables, earlierRows.loadedAt());
    }
    return new TableLayout(
        head, earlier.generation(), files, deleteFiles, deletions, tables, mappings);
  }
}
