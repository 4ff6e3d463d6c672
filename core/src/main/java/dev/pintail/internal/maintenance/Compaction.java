package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.store.TableHistory;
import dev.pintail.internal.maintenance.TableJobs.Copy;
import dev.pintail.internal.transaction.LayoutEditor;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.PartitionId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.RowSelection;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces a table's small files by larger ones, and files with many deletes by files without. */
public final class Compaction {
  /** DuckDB's time to write one file grows with the square of the number of sources. */
  private static final int MAX_FILES_PER_JOB = 5_000;

  /** What one job did. */
  public record Result(long filesProcessed, long filesCreated) {}

  /**
   * Narrows a merge.
   *
   * @param minFileSize inclusive
   * @param maxFileSize exclusive
   */
  public record MergeLimits(long minFileSize, long maxFileSize, long maxOutputFiles) {
    public static final MergeLimits NONE = new MergeLimits(0, Long.MAX_VALUE, Long.MAX_VALUE);

    public MergeLimits {
      if (maxFileSize <= 0 || maxOutputFiles <= 0) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "max_file_size and max_compacted_files must be greater than zero.");
      }
      if (minFileSize >= maxFileSize) {
        throw ErrorCode.INVALID_ARGUMENT.error("min_file_size must be less than max_file_size.");
      }
    }
  }

  /** Files can be combined only if they have all this in common. */
  record Group(
      long definedAt, @Nullable PartitionId partitionId, List<@Nullable String> partitionValues) {}

  /** The files of one job. */
  private record Run(Group group, List<DataFile> files) {}

  private final Transaction transaction;
  private final Table table;
  private final TableJobs jobs;
  private final LayoutEditor editor;
  private final long snapshot;
  private final long targetSize;

  public Compaction(TableJobs jobs) {
    this.jobs = jobs;
    this.transaction = jobs.transaction();
    this.table = jobs.table();
    this.editor = jobs.editor();
    this.snapshot = transaction.snapshot().id();
    this.targetSize = transaction.options().fileOptions(table).targetSize();
  }

  /** Merges small files that have no deletes. Each row keeps its id and its snapshot. */
  public List<Result> merge(MergeLimits limits) {
    TableLayout layout = transaction.layout(table);
    List<DataFile> candidates =
        liveFiles(layout)
            .filter(file -> file.stored().size() >= limits.minFileSize)
            .filter(file -> file.stored().size() < Math.min(targetSize, limits.maxFileSize))
            .filter(file -> layout.deleteFilesOf(file.id()).isEmpty())
            .filter(file -> layout.inlinedDeletionsOf(file.id()).isEmpty())
            .toList();
    if (candidates.size() < 2) {
      return List.of();
    }
    TableHistory history = editor.history();
    List<Run> runs =
        runs(candidates, history).stream()
            .filter(run -> run.files.size() > 1)
            .limit(limits.maxOutputFiles)
            .toList();
    List<Copy> copies = new ArrayList<>();
    for (Run run : runs) {
      boolean implied = hasConsecutiveRowIds(run.files);
      List<Column> internal =
          implied ? List.of(InternalColumns.SNAPSHOT_ID) : TableJobs.WITH_HISTORY;
      copies.add(copyOf(run, history.columnsAt(run.group.definedAt), internal));
    }
    return execute(runs, copies, RowSelection.writtenUpTo(snapshot), editor::merge);
  }

  private boolean hasConsecutiveRowIds(List<DataFile> files) {
    Long next = files.get(0).rowIdStart();
    for (DataFile file : files) {
      if (next == null
          || !next.equals(file.rowIdStart())
          || file.mappingId() != null
          || !LakePaths.isWriterNamed(file.path())) {
        return false;
      }
      next += file.recordCount();
    }
    // The catalog gives a first row id even for a file that holds other ids.
    return table.sortKeys().isEmpty()
        && jobs.runner().keepsImpliedRowIds(files.stream().map(DataFile::stored).toList());
  }

  /**
   * Rewrites the files in which at least this share of the rows is deleted. Rows keep their ids.
   */
  public List<Result> rewrite(double threshold) {
    if (!(threshold >= 0 && threshold <= 1)) {
      throw ErrorCode.INVALID_ARGUMENT.error("The delete_threshold must be between 0 and 1.");
    }
    TableLayout layout = transaction.layout(table);
    Predicate<DataFile> isHeavy =
        file -> {
          long deleted = layout.deletedCount(file.id(), snapshot);
          return deleted > 0 && (double) deleted / (double) file.recordCount() >= threshold;
        };
    return rewrite(liveFiles(layout).filter(isHeavy).toList());
  }

  /** The files are live ones of the table. */
  List<Result> rewrite(List<DataFile> files) {
    if (files.isEmpty()) {
      return List.of();
    }
    List<Run> runs = runs(files, editor.history());
    List<Column> rowId = List.of(InternalColumns.ROW_ID);
    List<Copy> copies = runs.stream().map(run -> copyOf(run, table.columns(), rowId)).toList();
    return execute(runs, copies, RowSelection.liveAt(snapshot), editor::rewrite);
  }

  private interface Recorder {
    void record(List<DataFile> sources, WriteSpec spec, List<WrittenFile> outputs);
  }

  private Copy copyOf(Run run, List<Column> columns, List<Column> internal) {
    WriteSpec spec = jobs.spec(directory(run), columns, internal, PartitionSpec.NONE, true);
    return new Copy(run.files, columns, spec);
  }

  private List<Result> execute(
      List<Run> runs, List<Copy> copies, RowSelection selection, Recorder recorder) {
    List<List<WrittenFile>> outputs = jobs.copy(copies, selection);
    List<Result> results = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      Run run = runs.get(i);
      List<WrittenFile> files = new ArrayList<>(outputs.get(i));
      files.replaceAll(file -> file.withPartitionValues(run.group.partitionValues));
      recorder.record(run.files, copies.get(i).target(), files);
      results.add(new Result(run.files.size(), files.size()));
    }
    return results;
  }

  private Stream<DataFile> liveFiles(TableLayout layout) {
    return layout.files().stream()
        .filter(file -> transaction.options().compacts(table) && file.id().isCommitted())
        .filter(file -> file.end() == Snapshot.NEVER && file.lastSnapshot() <= snapshot);
  }

  /** Splits files into jobs of about the target size. */
  private List<Run> runs(List<DataFile> files, TableHistory history) {
    Map<FileId, List<@Nullable String>> values = editor.partitionValues();
    List<DataFile> ordered = new ArrayList<>(files);
    ordered.sort(
        Comparator.comparingLong(DataFile::begin)
            .thenComparing(DataFile::rowIdStart, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(DataFile::id));
    Map<Group, List<DataFile>> groups = new LinkedHashMap<>();
    for (DataFile file : ordered) {
      // A file may hold columns that were added after its oldest row.
      long definedAt = history.unchangedSince(file.lastSnapshot());
      Group group =
          new Group(definedAt, file.partitionId(), values.getOrDefault(file.id(), List.of()));
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(file);
    }
    List<Run> runs = new ArrayList<>();
    groups.forEach(
        (group, members) ->
            Batches.of(members, MAX_FILES_PER_JOB, targetSize, file -> file.stored().size())
                .forEach(batch -> runs.add(new Run(group, batch))));
    return runs;
  }

  /** Beside the first source, unless that was added from outside the table's directory. */
  private String directory(Run run) {
    String beside = LakePaths.parent(run.files.get(0).path());
    if (beside.startsWith(table.directory()) && !beside.contains("/../")) {
      return beside;
    }
    PartitionSpec spec = table.partitioning();
    boolean hive =
        spec.isPartitioned()
            && Objects.equals(spec.id(), run.group.partitionId)
            && transaction.options().fileOptions(table).hiveDirectories();
    return hive
        ? LakePaths.partitionDirectory(
            table.directory(), spec.directoryKeys(table.columns()), run.group.partitionValues)
        : table.directory();
  }
}
