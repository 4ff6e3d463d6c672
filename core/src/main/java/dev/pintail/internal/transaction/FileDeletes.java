package dev.pintail.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.commit.Attempt;
import dev.pintail.model.FileId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.DeleteFileCodec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Turns a transaction's deleted positions in one table into delete files, or into the end of whole
 * data files.
 */
public final class FileDeletes {
  /**
   * The deletes from one data file.
   *
   * @param earlier what its delete files held before
   * @param plain the delete file, if it needs no stamps and so could be written ahead of the commit
   */
  private record Pending(
      DataFile file, Deletions earlier, RoaringBitmap positions, @Nullable StoredFile plain) {}

  /** A delete file without stamps, and how many positions it has. */
  record Plain(StoredFile file, long count) {}

  private final Workspace workspace;
  private final Table table;
  private final TableChanges changes;
  private final List<Pending> pending = new ArrayList<>();
  private final Set<FileId> emptiedFiles = new TreeSet<>();

  /** Does all that can be done before the write lock is taken. */
  public FileDeletes(Workspace workspace, Table table, TableChanges changes) {
    this.workspace = workspace;
    this.table = table;
    this.changes = changes;
    if (changes.fileDeletes.isEmpty()) {
      return;
    }
    TableLayout layout = workspace.layout(table);
    new FileChecks(workspace)
        .requireIntact(
            changes.fileDeletes.keySet().stream()
                .flatMap(id -> layout.deleteFilesOf(id).stream())
                .toList());
    Map<FileId, DataFile> files = layout.filesById();
    changes.fileDeletes.forEach(
        (id, positions) -> {
          DataFile file = requireNonNull(files.get(id));
          Deletions earlier = codec().readAll(layout.deleteFilesOf(id));
          boolean emptied =
              RoaringBitmap.orCardinality(earlier.positions(), positions) == file.recordCount();
          StoredFile plain =
              plainFile(file, earlier.isEmpty() && !emptied ? positions : new RoaringBitmap());
          if (emptied) {
            emptiedFiles.add(id);
          } else {
            pending.add(new Pending(file, earlier, positions, plain));
          }
        });
  }

  /** Whether no row of the file is left. */
  public boolean empties(FileId dataFileId) {
    return emptiedFiles.contains(dataFileId);
  }

  /** Whether rows that other transactions can see are deleted. */
  public boolean touchesCommittedRows() {
    return changes.fileDeletes.keySet().stream().anyMatch(FileId::isCommitted)
        || changes.newFiles.stream()
            .anyMatch(
                added ->
                    added.origin() == NewFile.Origin.FLUSH
                        && changes.fileDeletes.containsKey(added.file().id()));
  }

  public void write(Attempt attempt) {
    Table committed = attempt.withFinalIds(table);
    Map<FileId, DeleteFile> files = new LinkedHashMap<>(changes.flushedDeleteFiles);
    long now = attempt.snapshotId;
    for (Pending deletes : pending) {
      FileId id = deletes.file.id();
      if (deletes.plain != null) {
        files.put(
            id,
            new DeleteFile(
                FileId.NONE,
                id,
                deletes.plain,
                false,
                now,
                Snapshot.NEVER,
                null,
                deletes.positions.getLongCardinality()));
      } else {
        // The stamps are the real snapshot id, which is known only now.
        Deletions all = deletes.earlier.plus(Deletions.of(now, deletes.positions));
        files.put(
            id,
            new DeleteFile(
                FileId.NONE,
                id,
                writeFile(deletes.file, all, true),
                false,
                all.firstStamp(),
                Snapshot.NEVER,
                now,
                all.count()));
      }
    }
    Map<FileId, String> replaced = new TreeMap<>();
    files.forEach(
        (id, file) -> {
          workspace
              .committedLayout(table)
              .deleteFilesOf(id)
              .forEach(old -> replaced.put(old.id(), old.stored().path()));
          FileStore.insertDeleteFile(
              attempt.writes,
              committed,
              new DeleteFile(
                  new FileId(attempt.newFileId()),
                  attempt.finalId(id),
                  file.stored(),
                  false,
                  file.begin(),
                  file.end(),
                  file.lastSnapshot(),
                  file.count()));
          attempt.files.add(file.stored());
        });
    FileStore.removeDeleteFiles(attempt.writes, replaced, workspace.catalog.dataPath());
    FileStore.endDataFiles(
        attempt.writes, emptiedFiles.stream().filter(FileId::isCommitted).toList(), now);
  }

  /**
   * The file for exactly these positions, which replaces one that an earlier statement wrote; null
   * for none.
   */
  private @Nullable StoredFile plainFile(DataFile file, RoaringBitmap positions) {
    Plain plain = changes.plainDeleteFiles.get(file.id());
    if (plain != null && plain.count != positions.getLongCardinality()) {
      workspace.discard(List.of(plain.file.path()));
      changes.plainDeleteFiles.remove(file.id());
    }
    return positions.isEmpty()
        ? null
        : changes.plainDeleteFiles.computeIfAbsent(
                file.id(),
                unused ->
                    new Plain(
                        writeFile(file, Deletions.of(0, positions), false),
                        positions.getLongCardinality()))
            .file;
  }

  /**
   * Writes the delete files that need no snapshot id, and drops the new files that have no row
   * left.
   */
  public static void prepare(Workspace workspace, Table table, TableChanges changes) {
    FileDeletes deletes = new FileDeletes(workspace, table, changes);
    for (NewFile added : List.copyOf(changes.newFiles)) {
      if (added.origin() == NewFile.Origin.INSERT && deletes.empties(added.file().id())) {
        changes.newFiles.remove(added);
        changes.fileDeletes.remove(added.file().id());
        workspace.discard(List.of(added.file().path()));
      }
    }
  }

  private StoredFile writeFile(DataFile file, Deletions deletions, boolean stamped) {
    String path = workspace.catalog.namer().newDeleteFile(table.directory());
    workspace.ownFiles.add(path);
    return codec().write(path, file.path(), deletions, stamped);
  }

  private DeleteFileCodec codec() {
    return requireNonNull(changes.codec);
  }
}
