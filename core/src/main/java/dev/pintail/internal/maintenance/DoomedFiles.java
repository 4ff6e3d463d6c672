package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.state.DeletionStore;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.storage.LocalStorage;
import dev.pintail.model.Cancellation;
import dev.pintail.model.FileId;
import dev.pintail.model.Settings;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * One batch of files that nobody may register or claim while they are deleted outside the lock.
 *
 * <p>The next cleanup ends a batch that was left behind. It cannot tell a dead cleanup from a
 * stalled one, so it first makes that one harmless: it deletes the files whose names are never used
 * again, and removes the {@link Trash} that other local files must go through. An object store has
 * no such fence, so there a name that a user chose stays reserved until the batch has lapsed.
 */
final class DoomedFiles implements AutoCloseable {
  private static final Duration TIME_TO_START = Duration.ofMinutes(10);

  /** Leaves room for a slow request, and for clocks that differ. */
  private static final Duration LAPSE = Duration.ofHours(1);

  private final Catalog catalog;
  private final Storage storage;
  private final DeletionStore.Pending batch;
  private final Trash trash;
  private boolean mayEnd;
  private List<FileId> unscheduled = List.of();

  DoomedFiles(Upkeep lake, List<String> paths) {
    this(
        lake,
        new DeletionStore.Pending(
            UUID.randomUUID().toString(), lake.catalog().clock().instant(), paths));
  }

  private DoomedFiles(Upkeep lake, DeletionStore.Pending batch) {
    this.catalog = lake.catalog();
    this.storage = lake.storage();
    this.batch = batch;
    this.trash = new Trash(batch.id(), batch.paths().stream().filter(this::needsTrash).toList());
  }

  /**
   * Ends the batches of other cleanups, as far as that is safe.
   *
   * @param delete deletes those of some files that nothing needs, and returns them
   */
  static void endAbandoned(Upkeep lake, UnaryOperator<List<String>> delete) {
    for (DeletionStore.Pending batch :
        lake.catalog().read(session -> DeletionStore.pending(session, lake.dataPath()))) {
      try (DoomedFiles other = new DoomedFiles(lake, batch)) {
        other.takeOver(delete);
      }
    }
  }

  /** Records the files, but for those that were registered at the last moment. */
  void begin(FilesInUse inUse) {
    UnaryOperator<String> digester = DeletionStore.digester(storage, catalog.dataPath());
    Map<String, String> digests = new LinkedHashMap<>();
    batch.paths().forEach(path -> digests.put(path, digester.apply(path)));
    trash.create();
    catalog.change(
        Settings.DEFAULT,
        session -> {
          digests.keySet().removeIf(inUse.refresh(session).paths()::contains);
          DeletionStore.begin(session, batch.id(), catalog.dataPath(), digests);
        });
    mayEnd = true;
  }

  /**
   * Deletes some of the files. False if the batch has been ended, or is too old, and must begin
   * anew.
   *
   * @param entries of the schedule, which end with the batch
   */
  boolean delete(List<String> paths, List<FileId> entries) {
    List<String> due = new ArrayList<>();
    for (String path : paths) {
      Optional<String> place = needsTrash(path) ? trash.take(path) : Optional.of(path);
      if (place.isEmpty()) {
        return false;
      }
      due.add(place.get());
    }
    if (isOlderThan(TIME_TO_START)) {
      return false;
    }
    // A store may yet carry out a request that has failed for us.
    mayEnd = due.stream().noneMatch(storage::isRemote);
    storage.delete(due);
    mayEnd = true;
    unscheduled = entries;
    return true;
  }

  /** Also for work that was cancelled. */
  @Override
  public void close() {
    if (trash.remove() && mayEnd) {
      new Cancellation().run(() -> catalog.write(Settings.DEFAULT, this::end));
    }
  }

  private boolean end(CatalogSession session) {
    DeletionStore.end(session, batch.id());
    Writes writes = new Writes();
    FileStore.unschedule(writes, unscheduled);
    writes.applyTo(session);
    return true;
  }

  private void takeOver(UnaryOperator<List<String>> delete) {
    mayEnd = isOlderThan(LAPSE);
    List<String> unique = batch.paths().stream().filter(DoomedFiles::hasUniqueName).toList();
    boolean allGone = unique.isEmpty() || Set.copyOf(delete.apply(unique)).containsAll(unique);
    mayEnd |= allGone && unique.size() + trash.paths().size() == batch.paths().size();
  }

  private boolean isOlderThan(Duration age) {
    return batch.begun().plus(age).isBefore(catalog.clock().instant());
  }

  private boolean needsTrash(String path) {
    return !hasUniqueName(path) && !storage.isRemote(path);
  }

  private static boolean hasUniqueName(String path) {
    return LakePaths.isWriterNamed(path) || LocalStorage.isStaged(path);
  }
}
