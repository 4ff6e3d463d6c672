package dev.pintail.bridge.internal.source;

import com.google.gson.Gson;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.maintenance.Claim;
import dev.pintail.maintenance.Claims;
import dev.pintail.model.Column;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.file.LakePaths;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Parallel;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Makes a new table of a lake from a source table, with one commit for each of its versions. */
public final class TableImport {
  /** If the process is killed, this is all that tells the table from a whole one. */
  private static final String UNFINISHED =
      "INCOMPLETE: its import has not finished. If none is running, drop it and import again.";

  private final Workbench bench;
  private final SourceTable source;
  private final TableName name;
  private final boolean copy;

  private @Nullable UUID created;
  private boolean createdSchema;
  private long lastColumnId;

  /** With {@code copy}, the table shares no file with its source. */
  public TableImport(Workbench bench, SourceTable source, TableName name, boolean copy) {
    this.bench = bench;
    this.source = source;
    this.name = name;
    this.copy = copy;
  }

  /**
   * All files are read and copied before the first commit, so a failure nearly always leaves no
   * trace. After a later one, the table is dropped again.
   *
   * @return the table's schema and name, how many versions became snapshots, how many data files
   *     were registered where they are, and how many were written again
   */
  public List<@Nullable Object> run() {
    try (Transaction transaction = bench.lake().begin()) {
      // Fails as the first commit would, before any file is read.
      createTable(transaction, source.versions().get(source.versions().size() - 1));
    }
    List<SourceVersion> versions = source.readableVersions(bench);
    try (Transaction first = bench.lake().begin()) {
      createdSchema = first.definitions().findSchema(name.schema()).isEmpty();
      Table table = createTable(first, versions.get(0));
      created = table.uuid();
      ImportFiles files = new ImportFiles(bench, table.directory(), copy);
      try {
        List<ImportFiles.Step> steps = rehearse(versions, files);
        long inPlace = files.inPlace.size();
        long copied = files.copies.size();
        if (inPlace > 0) {
          claimForSource(versions);
        }
        commit(first, steps.get(0), files.copies, steps.size() == 1);
        for (int i = 1; i < steps.size(); i++) {
          try (Transaction transaction = bench.lake().begin()) {
            requireOwnTable(transaction);
            alter(transaction, versions.get(i - 1), versions.get(i));
            commit(transaction, steps.get(i), files.copies, i == steps.size() - 1);
          }
        }
        return RowSet.row(name.schema(), name.name(), (long) versions.size(), inPlace, copied);
      } catch (RuntimeException e) {
        undo(files.copies, e);
        throw e;
      }
    }
  }

  /** The same changes give the same column ids, so the copies can have them before the table. */
  private List<ImportFiles.Step> rehearse(List<SourceVersion> versions, ImportFiles files) {
    List<ImportFiles.Step> steps = new ArrayList<>();
    try (Transaction rehearsal = bench.lake().begin()) {
      createTable(rehearsal, versions.get(0));
      for (int i = 0; i < versions.size(); i++) {
        alter(rehearsal, versions.get(Math.max(0, i - 1)), versions.get(i));
        steps.add(files.next(versions.get(i), rehearsal.rows(rehearsal.table(name))));
      }
    }
    return steps;
  }

  /** Before any is registered, so that there is no moment at which cleanup could take one. */
  private void claimForSource(List<SourceVersion> versions) {
    Set<String> directories = new TreeSet<>(Set.of(source.location()));
    versions.stream()
        .flatMap(version -> version.changed().stream())
        .map(file -> LakePaths.parent(file.stored().path()))
        .filter(directory -> !directory.startsWith(source.location()))
        .forEach(directories::add);
    Claims claims = bench.lake().maintenance().claims();
    String holder = "source-" + claims.markOf(String.join("\n", directories));
    Claim claim = new Claim(holder, Map.of(), List.of(), List.copyOf(directories), null);
    claims.make(claim, bench.options(), () -> {});
  }

  /** Takes the step's files out of {@code looseCopies}, as the transaction answers for them. */
  private void commit(
      Transaction transaction, ImportFiles.Step step, Set<String> looseCopies, boolean last) {
    SourceVersion version = step.version();
    transaction.setCommitInfo(
        new CommitInfo(null, "Import " + version.label(), new Gson().toJson(version.facts())));
    List<String> paths = step.added().stream().map(file -> file.stored().path()).toList();
    // Before this transaction began, cleanup could take a copy for an orphan.
    Parallel.forEach(
        paths.stream().filter(looseCopies::contains).toList(),
        Workbench.PARALLEL_FILES,
        path -> bench.storage().require(path));
    delete(transaction, step.ended());
    if (!paths.isEmpty()) {
      transaction.rows(transaction.table(name)).addFiles(step.added());
      paths.forEach(looseCopies::remove);
    }
    delete(transaction, step.deleted());
    if (last) {
      finish(transaction, version.columns());
    }
    lastColumnId = transaction.table(name).lastColumnId();
    transaction.commit();
  }

  private void alter(Transaction transaction, SourceVersion before, SourceVersion after) {
    if (!before.columns().equals(after.columns())) {
      ColumnSync.apply(transaction.alter(name), before.columns(), after.columns());
    }
  }

  private Table createTable(Transaction transaction, SourceVersion version) {
    if (transaction.definitions().findSchema(name.schema()).isEmpty()) {
      transaction.objects().createSchema(name.schema());
    }
    Table table =
        transaction.createTable(name, version.columns().stream().map(ColumnSync::specOf).toList());
    ColumnSync.apply(transaction.alter(name), version.columns(), version.columns());
    transaction.objects().comment(table, UNFINISHED);
    return table;
  }

  private void requireOwnTable(Transaction transaction) {
    // A column that another writer added would take an id that the copies have for another.
    if (ownTable(transaction).filter(table -> table.lastColumnId() == lastColumnId).isEmpty()) {
      throw ErrorCode.CONFLICT.error(
          "Table \"%s\" was dropped, renamed or altered during its import.", name);
    }
  }

  private Optional<Table> ownTable(Transaction transaction) {
    return transaction.definitions().findTable(name).filter(table -> table.uuid().equals(created));
  }

  /** {@code positions} are by path, of which the table's newest file is meant. */
  private void delete(Transaction transaction, Map<String, RoaringBitmap> positions) {
    positions.values().removeIf(RoaringBitmap::isEmpty);
    if (positions.isEmpty()) {
      return;
    }
    Table table = transaction.table(name);
    Map<String, FileId> ids = new HashMap<>();
    transaction.layout(table).files().stream()
        .filter(file -> file.end() == Snapshot.NEVER)
        .forEach(file -> ids.put(file.path(), file.id()));
    Map<FileId, RoaringBitmap> byId = new HashMap<>();
    positions.forEach(
        (path, inFile) -> {
          FileId id = ids.get(path);
          if (id == null) {
            throw ErrorCode.CONFLICT.error(
                "Table \"%s\" was compacted or changed during its import. Try again.", name);
          }
          byId.put(id, inFile);
        });
    transaction.rows(table).delete(byId, List.of(), bench.files());
  }

  private void finish(Transaction transaction, List<SourceColumn> columns) {
    for (SourceColumn column : columns) {
      if (column.required()) {
        transaction.alter(name).setNotNull(column.name(), this::holdsNull);
      }
    }
    transaction.objects().comment(transaction.table(name), source.comment());
  }

  private boolean holdsNull(ScanPlan plan, Column column) {
    return bench.call(
        scope -> scope.connection().jobRunner(bench.storage()).holdsNull(plan, column));
  }

  private void undo(Set<String> looseCopies, RuntimeException failure) {
    Runnable dropTable = () -> bench.lake().transact(this::dropOwnTable);
    for (Runnable step : List.<Runnable>of(() -> bench.storage().delete(looseCopies), dropTable)) {
      try {
        step.run();
      } catch (LakeException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
    }
  }

  private void dropOwnTable(Transaction transaction) {
    Table table = ownTable(transaction).orElse(null);
    if (table == null) {
      return;
    }
    transaction.setCommitInfo(new CommitInfo(null, "Undo a failed import", null));
    transaction.objects().drop(table);
    if (createdSchema && transaction.definitions().namesIn(table.schemaId()).isEmpty()) {
      transaction.objects().dropSchema(name.schema(), false);
    }
  }
}
