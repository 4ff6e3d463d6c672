package dev.pintail.maintenance;

import dev.pintail.catalog.Catalog;
import dev.pintail.catalog.CatalogDatabase;
import dev.pintail.catalog.CatalogSession;
import dev.pintail.catalog.ExpiryStore;
import dev.pintail.catalog.FileInventory;
import dev.pintail.catalog.FileStore;
import dev.pintail.catalog.OptionStore;
import dev.pintail.catalog.SnapshotStore;
import dev.pintail.catalog.Writes;
import dev.pintail.model.FileNamer;
import dev.pintail.model.LakeOption;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.Settings;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.storage.LocalStorage;
import dev.pintail.storage.Storage;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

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

  /** What published and imported tables need of the lake's files. */
  public Claims claims() {
    return new Claims(catalog, storage);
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
    try {
      return catalog.write(
          Settings.DEFAULT,
          new CatalogDatabase.Work<>() {
            @Override
            public List<SnapshotInfo> run(CatalogSession session) {
              List<SnapshotInfo> snapshots = choose.apply(session);
              if (!snapshots.isEmpty()) {
                ExpiryStore.expire(
                    session,
                    snapshots.stream().map(info -> info.snapshot().id()).toList(),
                    catalog.dataPath(),
                    catalog.version());
              }
              return snapshots;
            }

            @Override
            public boolean wasCommitted(CatalogSession session, List<SnapshotInfo> expired) {
              Set<Snapshot> left = Set.copyOf(SnapshotStore.all(session));
              return expired.stream().map(SnapshotInfo::snapshot).noneMatch(left::contains);
            }
          });
    } finally {
      catalog.forget();
    }
  }

  /**
   * Deletes the files that were scheduled for deletion before the cutoff, and returns their paths.
   * One that the lake still uses is kept, as is one that is {@link #claims claimed}.
   */
  public List<String> cleanUp(Instant cutoff, boolean dryRun) {
    catalog.location().requireOwnFiles();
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
    /** Those that Pintail wrote for this lake. */
    OWN,
    /** Also any Parquet file in a table's directory. */
    IN_TABLE_DIRECTORIES,
    /** Also any Parquet file directly in a schema's directory. */
    IN_SCHEMA_DIRECTORIES;

    /**
     * For a run with no arguments: more is taken only from a lake whose owner has set a retention
     * for files.
     */
    public static Orphans byDefault(Options options) {
      return options.global(LakeOption.DELETE_OLDER_THAN.key()).isPresent()
          ? IN_TABLE_DIRECTORIES
          : OWN;
    }
  }

  /**
   * Deletes files below the data path that the catalog does not know and that were last changed
   * before the cutoff, and returns their paths.
   */
  public List<String> deleteOrphans(Instant cutoff, Orphans which, boolean dryRun) {
    catalog.location().requireOwnFiles();
    List<String> old =
        storage.list(catalog.dataPath()).stream()
            .filter(file -> file.modified().isBefore(cutoff))
            .map(Storage.Entry::path)
            .toList();
    FilesInUse inUse = catalog.read(new FilesInUse(catalog, storage).withScheduled()::refresh);
    FileInventory inventory =
        catalog.read(session -> new FileInventory(session, catalog.dataPath()));
    FileNamer namer = catalog.namer();
    boolean duckDbWritesHere =
        inUse.paths().stream()
            .anyMatch(path -> namer.ownerOf(path) == FileNamer.Owner.UNKNOWN_LAKE);
    Predicate<String> inOurDirectories =
        path ->
            which != Orphans.OWN
                && (inventory.isInTableDirectory(path)
                    || (which == Orphans.IN_SCHEMA_DIRECTORIES
                        && inventory.isDirectlyInSchemaDirectory(path)));
    List<String> candidates =
        old.stream()
            .filter(
                path ->
                    switch (namer.ownerOf(path)) {
                      case THIS_LAKE -> true;
                      case ANOTHER_LAKE -> false;
                      case UNKNOWN_LAKE -> duckDbWritesHere && inOurDirectories.test(path);
                      case NO_LAKE ->
                          LocalStorage.isStaged(path)
                              || (path.endsWith(".parquet") && inOurDirectories.test(path));
                    })
            .filter(path -> !inUse.contains(path))
            .toList();
    return delete(candidates, path -> path, inUse, dryRun, (session, batch) -> {});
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
    ClaimedFiles claimed = new ClaimedFiles(claims(), storage, catalog.namer());
    Function<List<T>, List<T>> unclaimed =
        some -> some.stream().filter(file -> !claimed.isNeeded(pathOf.apply(file))).toList();
    Function<List<T>, List<String>> unused =
        some ->
            some.stream()
                .map(pathOf)
                .distinct()
                .filter(path -> !inUse.contains(path) && isOurs(path) && !claimed.isForeign(path))
                .toList();
    catalog.read(inUse::refresh);
    if (dryRun) {
      claimed.refresh();
      return unused.apply(unclaimed.apply(candidates));
    }
    Set<String> deleted = new LinkedHashSet<>();
    // Once beforehand, as a batch may fail after it has deleted.
    catalog.write(Settings.DEFAULT, Retention::announceDeletion);
    for (int start = 0; start < candidates.size(); start += FILES_PER_LOCK) {
      List<T> batch =
          candidates.subList(start, Math.min(candidates.size(), start + FILES_PER_LOCK));
      // Under the lock, a commit either has registered a file or will find it gone.
      deleted.addAll(
          catalog.write(
              Settings.DEFAULT,
              session -> {
                inUse.refresh(session);
                claimed.refresh();
                // A claimed file stays scheduled, for a cleanup after the claim has ended.
                List<T> free = unclaimed.apply(batch);
                List<String> paths = unused.apply(free);
                storage.delete(paths);
                announceDeletion(session);
                afterwards.accept(session, free);
                return paths;
              }));
    }
    claimed.deleteDerived(deleted);
    return List.copyOf(deleted);
  }

  /**
   * The original of a copied catalog still needs the files that were added from outside the data
   * path.
   */
  private boolean isOurs(String path) {
    return !catalog.location().isCopy() || path.startsWith(catalog.dataPath());
  }

  /**
   * Tells open transactions that their files may be gone, so that only then must a commit look for
   * them under the lock.
   */
  private static boolean announceDeletion(CatalogSession session) {
    Writes writes = new Writes();
    OptionStore.set(
        writes, OptionKey.global(Options.LAST_FILE_DELETION), UUID.randomUUID().toString());
    writes.applyTo(session);
    return true;
  }
}
