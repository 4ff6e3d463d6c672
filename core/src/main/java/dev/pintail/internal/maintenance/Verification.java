package dev.pintail.internal.maintenance;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.FileListing;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.InlinedDeletionStore;
import dev.pintail.internal.catalog.store.Invariants;
import dev.pintail.internal.catalog.store.ObjectNames;
import dev.pintail.internal.storage.Integrity;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.ObjectId;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Checks the catalog's invariants, and each file of every snapshot against the catalog. */
public final class Verification {
  private static final int PARALLEL_FILES = 8;
  private static final int FILES_PER_STEP = 500;

  /** Something that is wrong. */
  public record Problem(@Nullable String table, @Nullable String file, String description) {}

  private final Catalog catalog;
  private final Storage storage;
  private final JobRunner runner;
  private final ObjectNames names;
  private final Set<Problem> problems = Collections.synchronizedSet(new LinkedHashSet<>());

  public Verification(Catalog catalog, Storage storage, JobRunner runner) {
    this.catalog = catalog;
    this.storage = storage;
    this.runner = runner;
    this.names = catalog.read(ObjectNames::read);
  }

  /** A sound lake has no problems. NOT NULL is checked in the rows that the reader sees. */
  public List<Problem> run(LakeReader reader) {
    catalog
        .read(session -> Invariants.check(session, names))
        .forEach(violation -> report(violation.objectId(), null, violation.description()));
    FileListing listing = catalog.read(this::checkOwnership);
    List<FileListing.Data> data = listing.dataFiles();
    for (int start = 0; start < data.size(); start += FILES_PER_STEP) {
      checkDataFiles(data.subList(start, Math.min(data.size(), start + FILES_PER_STEP)));
    }
    checkDeleteFiles(listing);
    for (Table table : reader.definitions().tables()) {
      if (table.unsupported() == null) {
        table.columns().stream()
            .filter(column -> !column.nullable())
            .forEach(column -> checkNotNull(reader, table, column));
      }
    }
    // Maintenance may have replaced and deleted a file since it was listed.
    Set<String> current =
        catalog.read(this::listing).storedFiles().map(StoredFile::path).collect(toSet());
    return problems.stream()
        .filter(problem -> problem.file == null || current.contains(problem.file))
        .sorted(
            Comparator.comparing((Problem problem) -> requireNonNullElse(problem.table, ""))
                .thenComparing(problem -> requireNonNullElse(problem.file, "")))
        .toList();
  }

  private FileListing listing(CatalogSession session) {
    return FileListing.read(session, catalog.dataPath());
  }

  private FileListing checkOwnership(CatalogSession session) {
    FileListing listing = listing(session);
    Set<String> scheduled =
        FileStore.scheduled(session, catalog.dataPath()).stream()
            .map(file -> storage.identity(file.path()))
            .collect(toSet());
    Set<String> seen = new HashSet<>();
    BiConsumer<TableId, StoredFile> check =
        (tableId, file) -> {
          String identity = storage.identity(file.path());
          if (!seen.add(identity)) {
            report(
                tableId,
                file,
                "The catalog has the file twice. DuckDB's cleanup deletes it as soon as either is"
                    + " no longer needed.");
          }
          if (scheduled.contains(identity)) {
            report(
                tableId,
                file,
                "The file is in use, but scheduled for deletion. DuckDB's cleanup would delete"
                    + " it.");
          }
        };
    listing.dataFiles().forEach(data -> check.accept(data.tableId(), data.stored()));
    listing
        .deleteFiles()
        .forEach(deletes -> check.accept(deletes.tableId(), deletes.file().stored()));
    return listing;
  }

  private void checkDataFiles(List<FileListing.Data> files) {
    List<FileListing.Data> readable = Collections.synchronizedList(new ArrayList<>());
    Parallel.forEach(
        files,
        PARALLEL_FILES,
        file -> {
          // The footer of an encrypted file cannot be inspected.
          if (isIntact(file.tableId(), file.stored()) && file.stored().encryptionKey() == null) {
            readable.add(file);
          }
        });
    checkFooters(readable);
  }

  /** One bad file fails all that are read with it, so the search for it goes by halves. */
  private void checkFooters(List<FileListing.Data> files) {
    // The recorded size of the footer is in doubt, so it must not decide what is fetched.
    List<StoredFile> unsized = new ArrayList<>();
    for (FileListing.Data file : files) {
      unsized.add(new StoredFile(file.stored().path(), file.stored().size(), null, null));
    }
    List<JobRunner.Footer> footers;
    try {
      footers = runner.footers(unsized);
    } catch (LakeException e) {
      if (files.size() == 1 || e.code() == ErrorCode.CANCELLED) {
        unreadable(files.get(0).tableId(), files.get(0).stored(), e);
      } else {
        checkFooters(files.subList(0, files.size() / 2));
        checkFooters(files.subList(files.size() / 2, files.size()));
      }
      return;
    }
    for (int i = 0; i < files.size(); i++) {
      FileListing.Data file = files.get(i);
      JobRunner.Footer footer = footers.get(i);
      compare(file.tableId(), file.stored(), "rows", footer.recordCount(), file.recordCount());
      long recorded = requireNonNullElse(file.stored().footerSize(), footer.size());
      compare(file.tableId(), file.stored(), "bytes in its footer", footer.size(), recorded);
    }
  }

  private void checkDeleteFiles(FileListing listing) {
    Map<FileId, Long> recordCounts = new HashMap<>();
    listing.dataFiles().forEach(file -> recordCounts.put(file.id(), file.recordCount()));
    Map<TableId, Map<FileId, Deletions>> inlinedByTable = new HashMap<>();
    for (FileListing.Deletes deletes : listing.deleteFiles()) {
      DeleteFile file = deletes.file();
      TableId tableId = deletes.tableId();
      if (!isIntact(tableId, file.stored())) {
        continue;
      }
      RoaringBitmap positions;
      try {
        positions = runner.readAnew(file).positions();
      } catch (LakeException e) {
        unreadable(tableId, file.stored(), e);
        continue;
      }
      compare(tableId, file.stored(), "deleted rows", positions.getLongCardinality(), file.count());
      if (!positions.isEmpty()
          && positions.last() >= recordCounts.getOrDefault(file.dataFileId(), Long.MAX_VALUE)) {
        report(tableId, file.stored(), "The file deletes a row beyond the end of its data file.");
      }
      Deletions inlined =
          inlinedByTable
              .computeIfAbsent(
                  tableId,
                  id -> catalog.read(session -> InlinedDeletionStore.readAfter(session, id, -1)))
              .getOrDefault(file.dataFileId(), Deletions.NONE);
      if (RoaringBitmap.intersects(positions, inlined.positions())) {
        report(
            tableId,
            file.stored(),
            "The file deletes rows that the catalog deletes too, so DuckDB returns deleted rows.");
      }
    }
  }

  /** DuckDB adds NOT NULL without regard to inserts that commit meanwhile. */
  private void checkNotNull(LakeReader reader, Table table, Column column) {
    try {
      ScanPlan suspects = reader.plan(table, Filter.isNull(column.name()));
      if (suspects.maxRows() > 0 && runner.holdsNull(suspects, column)) {
        report(
            table.id(),
            null,
            "The column %s is NOT NULL, but holds NULL.".formatted(Names.quote(column.name())));
      }
    } catch (LakeException e) {
      // A file that cannot be read is a finding of its own.
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
    }
  }

  private boolean isIntact(TableId tableId, StoredFile file) {
    runner.checkCancelled();
    Storage.Entry entry = storage.find(file.path()).orElse(null);
    if (entry == null) {
      report(tableId, file, "The file is missing.");
      return false;
    }
    if (!compare(tableId, file, "bytes", entry.size(), file.size())) {
      return false;
    }
    try {
      // Only the store's bytes count, and later readers here get those too.
      storage.forget(file);
      if (file.checksum() == null) {
        return true;
      }
      Checksum found = Integrity.transfer(storage, file, OutputStream.nullOutputStream());
      if (!found.equals(file.checksum())) {
        report(
            tableId,
            file,
            "The file is damaged: its checksum is %s, but was %s when it was written."
                .formatted(found, file.checksum()));
      }
      return found.equals(file.checksum());
    } catch (IOException e) {
      report(tableId, file, "The file cannot be read: " + e);
    } catch (LakeException e) {
      unreadable(tableId, file, e);
    }
    return false;
  }

  /** Returns whether the two agree. */
  private boolean compare(
      TableId tableId, StoredFile file, String what, long actual, long recorded) {
    if (actual != recorded) {
      report(
          tableId,
          file,
          "The file has %s %s, but the catalog says %s.".formatted(actual, what, recorded));
    }
    return actual == recorded;
  }

  private void unreadable(TableId tableId, StoredFile file, LakeException cause) {
    if (cause.code() == ErrorCode.CANCELLED) {
      throw cause;
    }
    report(tableId, file, "The file cannot be read: " + cause.getMessage());
  }

  private void report(@Nullable ObjectId objectId, @Nullable StoredFile file, String description) {
    String name =
        objectId == null
            ? null
            : names
                .at(objectId, Long.MAX_VALUE)
                .map(ObjectNames.Naming::fullName)
                .orElse("#" + objectId);
    problems.add(new Problem(name, file == null ? null : file.path(), description));
  }
}
