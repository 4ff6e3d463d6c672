package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.state.ChecksumStore;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.internal.catalog.store.FileStore;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileId;
import dev.pintail.model.Settings;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run that deletes files. It takes none outside the data path, or that anything needs. */
public final class Cleanup {
  private static final int FILES_PER_BATCH = 500;
  private static final int ATTEMPTS = 10;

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
    this.claimed = new ClaimedFiles(catalog, storage);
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
    add(unscheduled(found), orphans.inUse());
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
    if (!batches.isEmpty()) {
      claimed.refresh();
    }
    Set<String> deleted = new LinkedHashSet<>();
    if (dryRun) {
      batches.forEach(batch -> deleted.addAll(unused(unclaimed(batch.candidates), batch.inUse)));
      return List.copyOf(deleted);
    }
    ownership.renew();
    catalog.change(
        Settings.DEFAULT,
        session -> {
          State.prune(session);
          ChecksumStore.prune(session);
        });
    new StoredClaims(catalog, storage).copyFiles();
    Set<String> gone = finishAbandoned();
    for (Batch batch : batches) {
      deleted.addAll(delete(batch));
    }
    gone.addAll(deleted);
    claimed.deleteDerived(gone, path -> bounds.locate(path).isPresent());
    return List.copyOf(deleted);
  }

  /** Returns the files that other cleanups had set out to delete, and that are gone now. */
  private Set<String> finishAbandoned() {
    Set<String> gone = new HashSet<>();
    FilesInUse inUse = new FilesInUse(lake, false);
    DoomedFiles.endAbandoned(
        lake,
        paths -> {
          List<String> deleted =
              delete(new Batch(unscheduled(paths), catalog.read(inUse::refresh)));
          gone.addAll(deleted);
          return deleted;
        });
    return gone;
  }

  /** Once files are doomed, nothing new can come to need them, so a last look settles it. */
  private List<String> delete(Batch batch) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Cancellation.check();
      // A file that is claimed, or that an open result reads, stays scheduled for a later cleanup.
      List<Candidate> free = unclaimed(batch.candidates);
      List<String> paths = unused(free, batch.inUse);
      if (paths.isEmpty()) {
        unschedule(entriesOf(free));
        return paths;
      }
      try (DoomedFiles doomed = new DoomedFiles(lake, paths)) {
        doomed.begin(batch.inUse);
        ownership.require();
        claimed.refresh();
        free = unclaimed(free);
        paths = unused(free, batch.inUse);
        if (doomed.delete(paths, entriesOf(free))) {
          return paths;
        }
      }
    }
    throw ErrorCode.CONFLICT.error("Other cleanups keep taking over from this one. Try again.");
  }

  private void unschedule(List<FileId> entries) {
    if (!entries.isEmpty()) {
      Writes writes = new Writes();
      FileStore.unschedule(writes, entries);
      catalog.change(Settings.DEFAULT, writes::applyTo);
    }
  }

  private static List<FileId> entriesOf(List<Candidate> candidates) {
    return candidates.stream().map(Candidate::scheduledAs).filter(Objects::nonNull).toList();
  }

  private List<Candidate> unscheduled(List<String> paths) {
    return paths.stream()
        .map(path -> new Candidate(path, null, bounds.locate(path).isPresent()))
        .toList();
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
    Batches.of(candidates, FILES_PER_BATCH).forEach(some -> batches.add(new Batch(some, inUse)));
  }

  private List<Candidate> unclaimed(List<Candidate> candidates) {
    return candidates.stream()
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
}
