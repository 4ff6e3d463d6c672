package dev.pintail.maintenance;

import dev.pintail.catalog.Catalog;
import dev.pintail.catalog.CatalogSession;
import dev.pintail.catalog.ExpiryStore;
import dev.pintail.catalog.FileInventory;
import dev.pintail.catalog.FileStore;
import dev.pintail.catalog.SnapshotStore;
import dev.pintail.catalog.Writes;
import dev.pintail.model.LakeOption;
import dev.pintail.model.LakePaths;
import dev.pintail.model.Options;
import dev.pintail.model.Settings;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.storage.Storage;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Expires snapshots, and deletes the files that no snapshot needs. None of this makes a snapshot,
 * or can be rolled back.
 */
public final class Retention {
  private static final int FILES_PER_LOCK = 500;

  private final Catalog catalog;
  private final Storage storage;

  public Retention(Catalog catalog, Storage storage) {
    this.catalog = catalog;
    this.storage = storage;
  }

  /** Expires the chosen snapshots, except the newest, and returns them. */
  public List<SnapshotInfo> expireSnapshots(Predicate<Snapshot> chosen, boolean dryRun) {
    Function<CatalogSession, List<SnapshotInfo>> choose =
        session -> {
          long newest = SnapshotStore.latest(session).get().id();
          return SnapshotStore.describe(session, 0, newest - 1).stream()
              .filter(info -> chosen.test(info.snapshot()))
              .toList();
        };
    if (dryRun) {
      return catalog.read(choose);
    }
    List<SnapshotInfo> expired =
        catalog.write(
            Settings.DEFAULT,
            session -> {
              List<SnapshotInfo> snapshots = choose.apply(session);
              if (!snapshots.isEmpty()) {
                ExpiryStore.expire(
                    session,
                    snapshots.stream().map(info -> info.snapshot().id()).toList(),
                    catalog.dataPath(),
                    catalog.version());
              }
              return snapshots;
            });
    catalog.forget();
    return expired;
  }

  /**
   * Deletes the files that were scheduled for deletion before the cutoff, and returns their paths.
   * One that the lake still uses is kept.
   */
  public List<String> cleanUp(Instant cutoff, boolean dryRun) {
    List<FileStore.Scheduled> scheduled =
        catalog.read(session -> FileStore.scheduled(session, catalog.dataPath()));
    List<FileStore.Scheduled> due =
        scheduled.stream().filter(file -> file.since().isBefore(cutoff)).toList();
    FilesInUse inUse = new FilesInUse(catalog, storage);
    // Under another id, the same file may have been in use until just now.
    inUse.add(
        scheduled.stream()
            .filter(file -> !file.since().isBefore(cutoff))
            .map(FileStore.Scheduled::path)
            .toList());
    return delete(
        due,
        FileStore.Scheduled::path,
        inUse,
        dryRun,
        (session, batch) -> {
          Writes writes = new Writes();
          FileStore.unschedule(writes, batch.stream().map(FileStore.Scheduled::id).toList());
          writes.applyTo(session);
        });
  }

  /**
   * Which unknown files count as orphans. Users keep files of their own below the data path too.
   */
  public enum Orphans {
    /** Those that are named as a lake's writers name theirs. */
    WRITER_NAMED,
    /** Also any Parquet file in a table's directory. */
    IN_TABLE_DIRECTORIES,
    /** Also any Parquet file in a schema's directory. */
    IN_SCHEMA_DIRECTORIES;

    /**
     * For a run with no arguments: more is taken only from a lake whose owner has set a retention
     * for files.
     */
    public static Orphans byDefault(Options options) {
      return options.global(LakeOption.DELETE_OLDER_THAN.key()).isPresent()
          ? IN_TABLE_DIRECTORIES
          : WRITER_NAMED;
    }
  }

  /**
   * Deletes files below the data path that the catalog does not know and that were last changed
   * before the cutoff, and returns their paths.
   */
  public List<String> deleteOrphans(Instant cutoff, Orphans which, boolean dryRun) {
    Set<String> directories =
        catalog.read(
            session -> {
              FileInventory inventory = new FileInventory(session, catalog.dataPath());
              return which == Orphans.WRITER_NAMED
                  ? new HashSet<>()
                  : inventory.directories(which == Orphans.IN_SCHEMA_DIRECTORIES);
            });
    directories.remove(catalog.dataPath());
    List<String> candidates =
        storage.list(catalog.dataPath()).stream()
            .filter(file -> file.modified().isBefore(cutoff))
            .map(Storage.Entry::path)
            .filter(
                path ->
                    LakePaths.isWriterNamed(path)
                        || (path.endsWith(".parquet") && isInAny(directories, path)))
            .toList();
    return delete(
        candidates,
        path -> path,
        new FilesInUse(catalog, storage).withScheduled(),
        dryRun,
        (session, batch) -> {});
  }

  private <T> List<String> delete(
      List<T> candidates,
      Function<T, String> pathOf,
      FilesInUse inUse,
      boolean dryRun,
      BiConsumer<CatalogSession, List<T>> afterwards) {
    if (candidates.isEmpty()) {
      return List.of();
    }
    Function<List<T>, List<String>> unused =
        some -> some.stream().map(pathOf).distinct().filter(path -> !inUse.contains(path)).toList();
    catalog.read(inUse::refresh);
    if (dryRun) {
      return unused.apply(candidates);
    }
    Set<String> deleted = new LinkedHashSet<>();
    for (int start = 0; start < candidates.size(); start += FILES_PER_LOCK) {
      List<T> batch =
          candidates.subList(start, Math.min(candidates.size(), start + FILES_PER_LOCK));
      // Under the lock, a commit either has registered a file or will find it gone.
      deleted.addAll(
          catalog.write(
              Settings.DEFAULT,
              session -> {
                inUse.refresh(session);
                List<String> paths = unused.apply(batch);
                storage.delete(paths);
                afterwards.accept(session, batch);
                return paths;
              }));
    }
    return List.copyOf(deleted);
  }

  private static boolean isInAny(Set<String> directories, String path) {
    return IntStream.range(0, path.length())
        .anyMatch(
            end -> path.charAt(end) == '/' && directories.contains(path.substring(0, end + 1)));
  }
}
