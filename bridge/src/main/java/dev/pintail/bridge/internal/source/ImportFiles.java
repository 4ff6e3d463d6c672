package dev.pintail.bridge.internal.source;

import static java.util.Objects.requireNonNull;

import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.engine.query.ExternalFiles;
import dev.pintail.engine.query.Scope;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.LakeException;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.RowEditor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Works out what each version of a source does to a table's files, and writes the copies. That is
 * all the reading of an import, so it can fail before anything is committed.
 */
final class ImportFiles {
  /**
   * One version's changes, in the order in which they apply. Positions are by the path of a file.
   *
   * @param ended the remaining rows of the files that go
   */
  record Step(
      SourceVersion version,
      Map<String, RoaringBitmap> ended,
      List<WrittenFile> added,
      Map<String, RoaringBitmap> deleted) {}

  /**
   * A source's file as the table has it now.
   *
   * @param path differs from the source's if it was copied
   */
  private record Registered(
      SourceFile source, String path, ExternalFile footer, RoaringBitmap deleted) {}

  private final Workbench bench;
  private final String directory;
  private final boolean copy;

  /** By the source's path. */
  private final Map<String, Registered> live = new HashMap<>();

  private List<SourceColumn> columns = List.of();
  final Set<String> inPlace = new HashSet<>();
  final Set<String> copies = new HashSet<>();

  /** Copies go into {@code directory}. Without {@code copy}, only the files that need one do. */
  ImportFiles(Workbench bench, String directory, boolean copy) {
    this.bench = bench;
    this.directory = directory;
    this.copy = copy;
  }

  /** {@code editor} is of a table that has the version's columns. It is not changed. */
  Step next(SourceVersion version, RowEditor editor) {
    Map<String, SourceFile> changed = new LinkedHashMap<>();
    version.changed().forEach(file -> changed.put(file.stored().path(), file));
    Set<String> ended = new HashSet<>(version.removed());
    if (!columns.equals(version.columns())) {
      live.forEach(
          (path, file) -> {
            Set<String> constants = file.source.constants().keySet();
            if (ColumnSync.uncovers(columns, version.columns(), file.footer.fields(), constants)
                && ended.add(path)) {
              changed.putIfAbsent(path, file.source);
            }
          });
    }
    columns = version.columns();
    Step step = new Step(version, new HashMap<>(), new ArrayList<>(), new HashMap<>());
    Map<SourceFile, RoaringBitmap> toAdd = new LinkedHashMap<>();
    for (SourceFile file : changed.values()) {
      String path = file.stored().path();
      Registered old = live.get(path);
      RoaringBitmap deleted = deletedIn(file, old);
      if (old != null
          && !ended.contains(path)
          && RoaringBitmap.andNotCardinality(old.deleted, deleted) == 0) {
        clip(deleted, old.footer);
        step.deleted.put(old.path, RoaringBitmap.andNot(deleted, old.deleted));
        live.put(path, new Registered(file, old.path, old.footer, deleted));
      } else {
        // Deleted rows can come back only as a new file.
        ended.add(path);
        toAdd.put(file, deleted);
      }
    }
    for (String path : ended) {
      Registered old = live.remove(path);
      if (old != null) {
        step.ended.put(old.path, RoaringBitmap.flip(old.deleted, 0, old.footer.recordCount()));
      }
    }
    Map<String, ExternalFile> footers =
        bench.footers(toAdd.keySet().stream().map(SourceFile::stored).toList());
    toAdd.forEach(
        (file, deleted) -> {
          ExternalFile footer = requireNonNull(footers.get(file.stored().path()));
          clip(deleted, footer);
          if (deleted.getLongCardinality() < footer.recordCount()) {
            WrittenFile written = take(editor, file, footer);
            String path = written.stored().path();
            step.added.add(written);
            live.put(file.stored().path(), new Registered(file, path, footer, deleted));
            step.deleted.put(path, deleted);
          }
        });
    return step;
  }

  /** Reads only the deletes that are new, if the earlier ones all still apply. */
  private static RoaringBitmap deletedIn(SourceFile file, @Nullable Registered earlier) {
    Map<String, Deletes> unread = new HashMap<>();
    file.deletes().forEach(deletes -> unread.put(deletes.place(), deletes));
    RoaringBitmap deleted = new RoaringBitmap();
    if (earlier != null
        && earlier.source.deletes().stream().map(Deletes::place).allMatch(unread::containsKey)) {
      earlier.source.deletes().forEach(deletes -> unread.remove(deletes.place()));
      deleted.or(earlier.deleted);
    }
    unread.values().forEach(deletes -> deleted.or(deletes.positions().apply(file)));
    return deleted;
  }

  private static void clip(RoaringBitmap positions, ExternalFile footer) {
    positions.remove(footer.recordCount(), 1L << 32);
  }

  /** The file itself or its copy, which has the same rows in the same order. */
  private WrittenFile take(RowEditor editor, SourceFile file, ExternalFile footer) {
    FileMatch match = new FileMatch(file, footer, columns, editor.table().columns());
    ScanPlan plan = match.plan();
    Optional<WrittenFile> shared = copy ? Optional.empty() : match.inPlace(editor);
    return bench.call(
        scope -> {
          ExternalFiles trial = bench.files(scope);
          trial.requireExact(plan);
          if (shared.isPresent()) {
            trial.requireReadable(plan);
            inPlace.add(file.stored().path());
            return shared.get();
          }
          try {
            WrittenFile written = copyOf(scope, plan, editor.writeSpec(false));
            copies.add(written.stored().path());
            return written;
          } catch (LakeException e) {
            throw e.code().error(e, "Cannot copy \"%s\". %s", file.stored().path(), e.getMessage());
          }
        });
  }

  private WrittenFile copyOf(Scope scope, ScanPlan plan, WriteSpec usual) {
    WriteSpec single =
        new WriteSpec(
            usual.tableName(),
            directory,
            plan.columns(),
            List.of(),
            PartitionSpec.NONE,
            List.of(),
            usual.options(),
            true,
            usual.namer());
    JobRunner runner = scope.connection().jobRunner(bench.storage());
    return runner.run(List.of(new JobRunner.Job(plan, single))).get(0).get(0);
  }
}
