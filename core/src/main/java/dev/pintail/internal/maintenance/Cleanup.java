package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.state.ChecksumStore;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.Cancellation;
import dev.pintail.model.FileId;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.Settings;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.Storage;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run that deletes files. It takes none outside the data path, or that anything needs. */
public final class Cleanup {
  private static final int FILES_PER_LOCK = 500;

  /**
   * A file to delete.
   *
   * @param scheduledAs the id of its entry in the schedule, which ends even if the file stays
   * @param ours false for a file that is not the lake's to delete
   */
  private record Candidate(String path, @Nullable FileId scheduledAs, boolean ours) {}

  private record Batch(List<Candidate> candidates, FilesInUse inUse) {}

  private final Upkeep lake;
  private final Catalog catalog;
  private final Storage storage;
  private final Ownership ownership;
  private final Deletion deletion;
  private final DataPathBounds bounds;
  private final ClaimedFiles claimed;
  private final Ownership.Standing standing;
  private final List<Batch> batches = new ArrayList<>();

  public Cleanup(Upkeep lake, Deletion deletion) {
    this.lake = lake;
    this.catalog = lake.catalog();
    this.storage = lake.storage();
    this.ownership = lake.ownership();
    this.deletion = deletion;
    this.bounds = new DataPathBounds(storage, catalog.dataPath());
    this.claimed = new ClaimedFiles(storage, catalog.dataPath(), catalog.namer());
    this.standing = ownership.look();
  }

  public Cleanup addScheduled() {
    List<Candidate> due = new ArrayList<>();
    FilesInUse inUse = new FilesInUse(lake, false);
    for (FileStore.Scheduled file : catalog.read(lake::scheduled)) {
      if (file.since().isBefore(deletion.cutoff())) {
        due.add(new Candidate(file.path(), file.id(), isOurs(file)));
      } else {
        // Under another id, the same file may have been in use until just now.
        inUse.add(file.path());
      }
    }
    add(due, inUse);
    return this;
  }

  public Cleanup addOrphans() {
    Orphans orphans = new Orphans(lake);
    List<String> found = orphans.find(deletion, standing.shared());
    if (standing.doubt().isEmpty() && !standing.isClaimed()) {
      for (String path : found) {
        if (orphans.isNamedByDuckDb(path)) {
          throw ownership.refusal(
              "it does not know \"%s\", which DuckDB may have written for another lake"
                  .formatted(path));
        }
      }
    }
    Stream<Candidate> candidates =
        found.stream().map(path -> new Candidate(path, null, bounds.locate(path).isPresent()));
    add(candidates.toList(), orphans.inUse());
    return this;
  }

  /** Whether ownership is in doubt, but does not matter, as there is nothing to delete. */
  public boolean isIdleInDoubt() {
    return standing.doubt().isPresent() && batches.isEmpty();
  }

  /** Returns the paths of the files that were deleted, or in a dry run would be. */
  public List<String> run(boolean dryRun) {
    if (standing.doubt().isPresent()) {
      throw ownership.refusal(standing.doubt().get());
    }
    // Most of this is read before the lock is taken.
    batches.stream().map(Batch::inUse).distinct().forEach(inUse -> catalog.read(inUse::refresh));
    catalog.read(State::requireKnownVersion);
    Set<String> deleted = new LinkedHashSet<>();
    if (dryRun) {
      if (!batches.isEmpty()) {
        catalog.read(claimed::refresh);
      }
      batches.forEach(batch -> deleted.addAll(unused(unclaimed(batch), batch.inUse)));
      return List.copyOf(deleted);
    }
    ownership.renew();
    catalog.change(
        Settings.DEFAULT,
        session -> {
          State.prune(session);
          ChecksumStore.prune(session);
          new StoredClaims(session, storage, catalog.dataPath()).copyFiles();
          // Once beforehand, as a batch may fail after it has deleted.
          if (!batches.isEmpty()) {
            announceDeletion(session);
          }
        });
    for (Batch batch : batches) {
      Cancellation.check();
      deleted.addAll(catalog.write(Settings.DEFAULT, session -> delete(session, batch)));
    }
    claimed.deleteDerived(deleted, path -> bounds.locate(path).isPresent());
    return List.copyOf(deleted);
  }

  /** Under the lock, a commit either has registered a file or will find it gone. */
  private List<String> delete(CatalogSession session, Batch batch) {
    State.requireKnownVersion(session);
    ownership.require(session);
    batch.inUse.refresh(session);
    claimed.refresh(session);
    // A file that is claimed, or that an open result reads, stays scheduled for a later cleanup.
    List<Candidate> free = unclaimed(batch);
    List<String> paths = unused(free, batch.inUse);
    storage.delete(paths);
    announceDeletion(session);
    Writes writes = new Writes();
    FileStore.unschedule(
        writes, free.stream().map(Candidate::scheduledAs).filter(Objects::nonNull).toList());
    writes.applyTo(session);
    return paths;
  }

  /**
   * A file that no writer named was added by the user, and may be their only copy. It goes only
   * with {@code cleanup_all}, unless it is the duplicate that a copy of the lake has made of one.
   */
  private boolean isOurs(FileStore.Scheduled file) {
    String place = bounds.locate(file.path()).orElse(null);
    return place != null
        && (LakePaths.isWriterNamed(place)
            || deletion.equals(Deletion.ALL)
            || place.contains("/added-" + file.id() + "/"));
  }

  private void add(List<Candidate> candidates, FilesInUse inUse) {
    Batches.of(candidates, FILES_PER_LOCK).forEach(some -> batches.add(new Batch(some, inUse)));
  }

  private List<Candidate> unclaimed(Batch batch) {
    return batch.candidates.stream()
        .filter(file -> !file.ours || !(claimed.isNeeded(file.path) || storage.isOpen(file.path)))
        .toList();
  }

  private List<String> unused(List<Candidate> candidates, FilesInUse inUse) {
    return candidates.stream()
        .filter(Candidate::ours)
        .map(Candidate::path)
        .distinct()
        .filter(path -> !inUse.contains(path) && !claimed.isForeign(path))
        .toList();
  }

  /**
   * Tells open transactions that their files may be gone, so that only then must a commit look for
   * them under the lock.
   */
  private static void announceDeletion(CatalogSession session) {
    Writes writes = new Writes();
    OptionStore.set(
        writes, OptionKey.global(Options.LAST_FILE_DELETION), UUID.randomUUID().toString());
    writes.applyTo(session);
  }
}
