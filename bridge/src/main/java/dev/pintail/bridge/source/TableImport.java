package dev.pintail.bridge.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.gson.Gson;
import dev.pintail.bridge.work.Workbench;
import dev.pintail.engine.duckdb.DuckJobRunner;
import dev.pintail.engine.duckdb.ParquetFiles.Footer;
import dev.pintail.maintenance.Claim;
import dev.pintail.maintenance.Claims;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.LakePaths;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.WriteSpec;
import dev.pintail.model.WrittenFile;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Parallel;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Makes a new table of a lake from a source table, with one commit for each of its versions. */
public final class TableImport {
  /** If the process is killed, this is all that tells the table from a whole one. */
  private static final String UNFINISHED =
      "INCOMPLETE: its import has not finished. If none is running, drop it and import again.";

  /**
   * What an import did.
   *
   * @param versions how many of the source's became snapshots
   * @param inPlace how many data files were registered where they are
   * @param copied how many were written again into the lake
   */
  public record Imported(TableName table, long versions, long inPlace, long copied) {}

  /**
   * A source's file as the table has it now.
   *
   * @param path differs from the source's if it was copied
   */
  private record Registered(SourceFile source, String path, Footer footer, RoaringBitmap deleted) {}

  private final Workbench bench;
  private final SourceTable source;
  private final TableName name;
  private final boolean copy;

  /** By the source's path. */
  private final Map<String, Registered> live = new HashMap<>();

  private List<SourceColumn> columns = List.of();
  private @Nullable UUID created;
  private final Set<String> inPlace = new HashSet<>();
  private long copied;

  /** With {@code copy}, the table shares no file with its source. */
  public TableImport(Workbench bench, SourceTable source, TableName name, boolean copy) {
    this.bench = bench;
    this.source = source;
    this.name = name;
    this.copy = copy;
  }

  /** If it fails, the table is dropped again. */
  public Imported run() {
    try (Transaction transaction = bench.lake().begin()) {
      // Fails as the first commit would, before any file is read.
      createTable(transaction, source.versions().get(source.versions().size() - 1));
    }
    created = null;
    List<SourceVersion> versions = readableVersions();
    if (!copy) {
      claimForSource(versions);
    }
    try {
      for (int i = 0; i < versions.size(); i++) {
        commit(versions.get(i), i == versions.size() - 1);
      }
    } catch (RuntimeException e) {
      dropTable(e);
      throw e;
    }
    return new Imported(name, versions.size(), inPlace.size(), copied);
  }

  /** The versions since the last one that has lost a file to the source's own cleanup. */
  private List<SourceVersion> readableVersions() {
    List<SourceVersion> versions = source.versions();
    Set<String> missing = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        versions.stream()
            .flatMap(version -> version.changed().stream())
            .flatMap(TableImport::pathsOf)
            .collect(toSet()),
        Workbench.PARALLEL_FILES,
        path -> {
          bench.checkCancelled().run();
          if (bench.storage().find(path).isEmpty()) {
            missing.add(path);
          }
        });
    Map<String, String> broken = new HashMap<>();
    int first = 0;
    for (int i = 0; i < versions.size(); i++) {
      versions.get(i).removed().forEach(broken::remove);
      for (SourceFile file : versions.get(i).changed()) {
        broken.compute(
            file.stored().path(),
            (path, old) -> pathsOf(file).filter(missing::contains).findAny().orElse(null));
      }
      first = broken.isEmpty() ? first : i + 1;
    }
    if (!broken.isEmpty()) {
      throw new LakeException(
          ErrorCode.STORAGE,
          "The table at \"%s\" needs the file \"%s\", which does not exist."
              .formatted(source.location(), broken.values().iterator().next()));
    }
    return Stream.concat(
            Stream.of(SourceVersion.fold(versions.subList(0, first + 1))),
            versions.stream().skip(first + 1L))
        .toList();
  }

  private static Stream<String> pathsOf(SourceFile file) {
    return Stream.concat(
        Stream.of(file.stored().path()),
        file.deletes().stream().flatMap(deletes -> deletes.path().stream()));
  }

  /** Before any is registered, so that there is no moment at which cleanup could take one. */
  private void claimForSource(List<SourceVersion> versions) {
    Set<String> directories = new TreeSet<>(Set.of(source.location()));
    versions.stream()
        .flatMap(version -> version.changed().stream())
        .map(file -> LakePaths.parent(file.stored().path()))
        .filter(directory -> !directory.startsWith(source.location()))
        .forEach(directories::add);
    Claims claims = bench.lake().retention().claims();
    claims.make(
        new Claim(
            "source-" + claims.markOf(String.join("\n", directories)),
            Map.of(),
            List.of(),
            List.copyOf(directories),
            null),
        bench.options(),
        () -> {});
  }

  private void commit(SourceVersion version, boolean last) {
    try (Transaction transaction = bench.lake().begin()) {
      transaction.setCommitInfo(
          new CommitInfo(null, "Import " + version.label(), new Gson().toJson(version.facts())));
      Map<String, SourceFile> changed = new LinkedHashMap<>();
      version.changed().forEach(file -> changed.put(file.stored().path(), file));
      Set<String> ended = new HashSet<>(version.removed());
      if (created == null) {
        createTable(transaction, version);
      } else {
        requireOwnTable(transaction);
        if (!columns.equals(version.columns())) {
          ColumnSync.apply(transaction.alter(name), columns, version.columns());
          live.forEach(
              (path, file) -> {
                if (ColumnSync.uncovers(
                        columns,
                        version.columns(),
                        file.footer.columns(),
                        file.source.constants().keySet())
                    && ended.add(path)) {
                  changed.putIfAbsent(path, file.source);
                }
              });
        }
      }
      columns = version.columns();
      changeFiles(transaction, changed.values(), ended);
      if (last) {
        finish(transaction);
      }
      transaction.commit();
    }
  }

  private void createTable(Transaction transaction, SourceVersion version) {
    if (transaction.definitions().findSchema(name.schema()).isEmpty()) {
      transaction.objects().createSchema(name.schema());
    }
    Table table =
        transaction.createTable(name, version.columns().stream().map(ColumnSync::specOf).toList());
    ColumnSync.apply(transaction.alter(name), version.columns(), version.columns());
    transaction.objects().comment(table, UNFINISHED);
    created = table.uuid();
  }

  private void requireOwnTable(Transaction transaction) {
    if (ownTable(transaction).isEmpty()) {
      throw new LakeException(
          ErrorCode.CONFLICT,
          "Table \"%s\" was dropped or renamed during its import.".formatted(name));
    }
  }

  private Optional<Table> ownTable(Transaction transaction) {
    return transaction.definitions().findTable(name).filter(table -> table.uuid().equals(created));
  }

  private void changeFiles(
      Transaction transaction, Collection<SourceFile> changed, Set<String> ended) {
    Map<String, RoaringBitmap> toEnd = new HashMap<>();
    Map<String, RoaringBitmap> toDelete = new HashMap<>();
    Map<SourceFile, RoaringBitmap> toAdd = new LinkedHashMap<>();
    for (SourceFile file : changed) {
      String path = file.stored().path();
      Registered old = live.get(path);
      RoaringBitmap deleted = deletedIn(file, old);
      if (old != null
          && !ended.contains(path)
          && RoaringBitmap.andNotCardinality(old.deleted, deleted) == 0) {
        clip(deleted, old.footer);
        toDelete.put(old.path, RoaringBitmap.andNot(deleted, old.deleted));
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
        toEnd.put(old.path, RoaringBitmap.flip(old.deleted, 0, old.footer.rows()));
      }
    }
    delete(transaction, toEnd);
    Map<String, Footer> footers =
        bench.footers(toAdd.keySet().stream().map(SourceFile::stored).toList());
    toAdd.forEach(
        (file, deleted) -> {
          Footer footer = requireNonNull(footers.get(file.stored().path()));
          clip(deleted, footer);
          if (deleted.getLongCardinality() < footer.rows()) {
            String path = register(transaction, file, footer);
            live.put(file.stored().path(), new Registered(file, path, footer, deleted));
            toDelete.put(path, deleted);
          }
        });
    delete(transaction, toDelete);
  }

  /** Reads only the deletes that are new, if the earlier ones all still apply. */
  private static RoaringBitmap deletedIn(SourceFile file, @Nullable Registered earlier) {
    Set<SourceFile.Deletes> unread = new HashSet<>(file.deletes());
    RoaringBitmap deleted = new RoaringBitmap();
    if (earlier != null && unread.containsAll(earlier.source.deletes())) {
      earlier.source.deletes().forEach(unread::remove);
      deleted.or(earlier.deleted);
    }
    unread.forEach(deletes -> deleted.or(deletes.positionsIn(file)));
    return deleted;
  }

  private static void clip(RoaringBitmap positions, Footer footer) {
    positions.remove(footer.rows(), 1L << 32);
  }

  /** Returns the path under which the table has the file's rows, in their order. */
  private String register(Transaction transaction, SourceFile file, Footer footer) {
    Table table = transaction.table(name);
    RowEditor editor = transaction.rows(table);
    FileMatch match = FileMatch.of(file, footer, columns, table.columns());
    Optional<WrittenFile> shared = copy ? Optional.empty() : match.inPlace(editor);
    WrittenFile written = shared.orElseGet(() -> copyOf(match.plan(), editor.writeSpec(false)));
    editor.addFiles(List.of(written));
    shared.ifPresent(unused -> inPlace.add(file.stored().path()));
    copied += shared.isPresent() ? 0 : 1;
    return written.stored().path();
  }

  private WrittenFile copyOf(ScanPlan plan, WriteSpec usual) {
    WriteSpec single =
        new WriteSpec(
            usual.tableName(),
            usual.directory(),
            plan.columns(),
            List.of(),
            PartitionSpec.NONE,
            List.of(),
            usual.options(),
            true,
            usual.namer());
    return bench.call(
        scope -> {
          if (!Workbench.keepsOrder(scope)) {
            throw new LakeException(
                ErrorCode.INVALID_ARGUMENT,
                "An import must copy rows in their order. Run SET preserve_insertion_order = true"
                    + " first.");
          }
          return new DuckJobRunner(scope.connection, bench.storage(), UnaryOperator.identity())
              .run(List.of(new JobRunner.Job(plan, single)))
              .get(0)
              .get(0);
        });
  }

  /** {@code positions} are by path, of which the table's newest file is meant. */
  private void delete(Transaction transaction, Map<String, RoaringBitmap> positions) {
    positions.values().removeIf(RoaringBitmap::isEmpty);
    if (positions.isEmpty()) {
      return;
    }
    Table table = transaction.table(name);
    Map<String, Long> ids = new HashMap<>();
    transaction.layout(table).files().stream()
        .filter(file -> file.end() == Snapshot.NEVER)
        .forEach(file -> ids.put(file.path(), file.id()));
    Map<Long, RoaringBitmap> byId = new HashMap<>();
    positions.forEach(
        (path, inFile) -> {
          Long id = ids.get(path);
          if (id == null) {
            throw new LakeException(
                ErrorCode.CONFLICT,
                "Table \"%s\" was compacted or changed during its import. Try again."
                    .formatted(name));
          }
          byId.put(id, inFile);
        });
    transaction.rows(table).delete(byId, List.of(), bench.deleteFiles());
  }

  private void finish(Transaction transaction) {
    for (SourceColumn column : columns) {
      if (column.required()) {
        transaction
            .alter(name)
            .setNotNull(
                column.name(),
                (plan, checked) ->
                    bench.call(
                        scope ->
                            new DuckJobRunner(
                                    scope.connection, bench.storage(), UnaryOperator.identity())
                                .holdsNull(plan, checked)));
      }
    }
    transaction.objects().comment(transaction.table(name), source.comment());
  }

  private void dropTable(RuntimeException failure) {
    try {
      bench
          .lake()
          .transact(
              transaction -> {
                transaction.setCommitInfo(new CommitInfo(null, "Undo a failed import", null));
                ownTable(transaction).ifPresent(table -> transaction.objects().drop(table));
              });
    } catch (LakeException alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
  }
}
