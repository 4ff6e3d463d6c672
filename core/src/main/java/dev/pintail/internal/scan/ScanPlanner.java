package dev.pintail.internal.scan;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.value.DeferredValues;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.Projection;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Picks from a table's layout what a scan must read. */
public final class ScanPlanner {
  private final FileIndex index;

  public ScanPlanner(Catalog catalog) {
    this.index = new FileIndex(catalog);
  }

  public ScanPlan plan(
      Table table, TableLayout layout, RowSelection selection, Filter filter, ZoneId zone) {
    List<FileTask> tasks = new ArrayList<>();
    for (int file : candidates(table, layout, filter)) {
      task(layout, layout.files().get(file), selection).ifPresent(tasks::add);
    }
    List<InlinedRow> rows = new ArrayList<>();
    for (InlinedTable inlined : layout.inlinedTables()) {
      Projection projection = new Projection(inlined.columns(), table.columns(), zone);
      for (InlinedRow row : inlined.rows()) {
        if (selection.selects(row)) {
          rows.add(project(row, projection, table));
        }
      }
    }
    Predicate<List<@Nullable Object>> matches = test(table.columns(), filter);
    return new ScanPlan(
        table.columns(),
        selection,
        tasks,
        rows.stream().filter(row -> matches.test(row.values())).toList());
  }

  /** Whether each file might hold a row that matches, at any snapshot. */
  public Map<FileId, Boolean> judge(Table table, TableLayout layout, Filter filter) {
    RoaringBitmap doubtful = candidates(table, layout, filter);
    Map<FileId, Boolean> verdicts = new HashMap<>();
    layout.files().forEach(file -> verdicts.put(file.id(), doubtful.contains(verdicts.size())));
    return verdicts;
  }

  /** Is false only for values of these columns that do not match. */
  public static Predicate<List<@Nullable Object>> test(List<Column> columns, Filter filter) {
    return new RowFilter(columns).of(filter);
  }

  private RoaringBitmap candidates(Table table, TableLayout layout, Filter filter) {
    return Alternatives.widened(filter).accept(new FileFilter(index, table, layout));
  }

  /** A row that is not kept in memory stays out of it. */
  private static InlinedRow project(InlinedRow row, Projection projection, Table table) {
    return row.values() instanceof DeferredValues deferred
        ? row.withValues(
            deferred.map(
                table.columns().size(),
                values -> projection.apply(row.withValues(values)).values()))
        : projection.apply(row);
  }

  /** Empty if the file has no selected row. */
  public static Optional<FileTask> task(TableLayout layout, DataFile file, RowSelection selection) {
    List<DeleteFile> deleteFiles;
    Deletions inlined = layout.inlinedDeletionsOf(file.id());
    switch (selection.kind()) {
      case LIVE -> {
        if (!file.isVisibleAt(selection.last())) {
          return Optional.empty();
        }
        deleteFiles = layout.deleteFilesAt(file.id(), selection.last());
      }
      case INSERTED -> {
        boolean inSpan =
            file.begin() == file.lastSnapshot()
                ? selection.covers(file.begin())
                : file.begin() <= selection.last() && file.lastSnapshot() >= selection.first();
        if (!inSpan) {
          return Optional.empty();
        }
        deleteFiles =
            layout.deleteFilesOf(file.id()).stream()
                .filter(deletes -> deletes.begin() == file.begin())
                .toList();
        inlined = Deletions.NONE;
      }
      default -> {
        // The catalog does not always record a delete file's last stamp, so only its first rules it
        // out.
        deleteFiles =
            layout.deleteFilesOf(file.id()).stream()
                .filter(deletes -> deletes.begin() <= selection.last())
                .toList();
        boolean mightHaveAny =
            deleteFiles.stream()
                    .map(deletes -> requireNonNullElse(deletes.lastSnapshot(), Snapshot.NEVER))
                    .anyMatch(last -> last >= selection.first())
                || !inlined.stamped(selection::covers).isEmpty()
                || selection.covers(file.end());
        if (!mightHaveAny || file.end() < selection.first()) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(new FileTask(file, mapping(layout, file), deleteFiles, inlined));
  }

  public static @Nullable NameMapping mapping(TableLayout layout, DataFile file) {
    if (file.mappingId() == null) {
      return null;
    }
    NameMapping mapping = layout.mappings().get(file.mappingId());
    if (mapping == null) {
      throw ErrorCode.CORRUPT.error(
          "The file \"%s\" needs the name mapping %s, which the catalog does not have.",
          file.path(), file.mappingId());
    }
    return mapping;
  }
}
