package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.state.DataLocation;
import dev.pintail.internal.catalog.state.OwnerRecord;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.internal.catalog.store.RestoreLeftovers;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Settings;
import dev.pintail.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Whether this catalog is the one that may delete in its data path. Two things must hold: the
 * catalog is no copy ({@link OwnerRecord}), and the data path has no marker from another catalog of
 * the same lake. Each cleanup replaces the marker, so a copy that nothing else gives away is found
 * out as soon as the original has cleaned up once more.
 */
public final class Ownership {
  /**
   * For so many cleanups, a recorded marker that is missing may yet be written by a stalled one.
   */
  private static final int PATIENCE = 100;

  private final Catalog catalog;
  private final DataLocation location;
  private final Storage storage;
  private final Markers markers;
  private volatile String claimCommand = "engine.call(lake, \"claim_data_path\", Map.of())";

  /**
   * What is known of the data path's owners.
   *
   * @param doubt why this catalog may not delete, as a clause
   * @param ours the markers that are there, of those that the catalog has recorded
   * @param shared whether another lake keeps files there too
   */
  record Standing(Optional<String> doubt, OwnerRecord record, List<String> ours, boolean shared) {
    boolean isClaimed() {
      return ours.stream().anyMatch(name -> name.endsWith(Markers.SOLE));
    }
  }

  public Ownership(Catalog catalog, Storage storage) {
    this.catalog = catalog;
    this.location = catalog.location();
    this.storage = storage;
    this.markers = Markers.in(storage, catalog.dataPath());
  }

  /** Says how this lake's user calls {@link #claim}, for the message of a refusal. */
  void setClaimCommand(String command) {
    claimCommand = command;
  }

  /** Why no file will be deleted. It does not ask the storage, so it may miss a rival's marker. */
  Optional<String> doubtFromCatalog() {
    return record().doubt(true);
  }

  /**
   * Makes this catalog the only one that deletes in the data path: any other refuses from now on. A
   * data path that overrides the stored one replaces it.
   */
  public void claim() {
    catalog.requireWritable();
    if (lacksFiles()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot claim \"%s\": the lake's files are not there. Give the data path that has them.",
          catalog.dataPath());
    }
    boolean stores = location.isOverridden() || location.isOutdated();
    Consumer<CatalogSession> store =
        stores ? catalog.read(location::prepareToStore) : session -> {};
    OwnerRecord record = record();
    String marker = Markers.next(record, true);
    Consumer<CatalogSession> takeOver =
        session -> {
          RestoreLeftovers.remove(session);
          store.accept(session);
          record.save(
              session,
              Stream.concat(OwnerRecord.markersIn(session).stream(), Stream.of(marker))
                  .distinct()
                  .toList());
        };
    // So that a role that the catalog refuses disowns nobody.
    rehearse(takeOver);
    // If the commit fails, no catalog knows the marker, and all refuse until one claims again.
    List<String> old = markers.names();
    markers.add(marker);
    markers.remove(old);
    catalog.change(Settings.DEFAULT, takeOver.andThen(session -> OwnerRecord.forget(session, old)));
    if (stores) {
      stored();
    }
  }

  /**
   * Migrates an earlier release's state, and stores the data path of a lake that has been moved or
   * copied with its files, so that DuckDB finds them too. A lake that cannot be written just now is
   * as usable without either.
   */
  public void settleIn() {
    try {
      if (!catalog.wasCreated() && catalog.read(State::isOutdated)) {
        migrate();
      }
      if (location.isOutdated() && storeOwnPath()) {
        renew();
      }
    } catch (LakeException e) {
      if (e.code() != ErrorCode.READ_ONLY) {
        LoggerFactory.getLogger(Ownership.class)
            .warn("Could not bring {} up to date: {}", catalog.description(), e.getMessage());
      }
    }
  }

  /** Another cleanup of this catalog may be moving the marker on just now. */
  Standing look() {
    Standing standing = standing();
    while (standing.doubt.isPresent()
        && !catalog.read(OwnerRecord::markersIn).equals(standing.record.markers())) {
      standing = standing();
    }
    return standing;
  }

  /** Refuses unless this catalog may delete. */
  Standing require() {
    Standing standing = look();
    if (standing.doubt.isPresent()) {
      throw refusal(standing.doubt.get());
    }
    return standing;
  }

  /**
   * Moves the marker on. The catalog learns of a marker before it is written, and forgets it after
   * it is removed, so that neither a crash nor another cleanup leaves one that it would take for a
   * rival's.
   */
  void renew() {
    if (location.isOutdated()) {
      storeOwnPath();
    }
    String marker = recordNewMarker();
    markers.add(marker);
    Standing standing = look();
    if (standing.doubt.isPresent()) {
      // It would shut out the catalog that has just become the owner.
      markers.remove(List.of(marker));
      throw refusal(standing.doubt.get());
    }
    List<String> older = standing.ours.stream().sorted(Markers.ORDER.reversed()).skip(1).toList();
    markers.remove(older);
    if (!older.isEmpty()) {
      catalog.change(Settings.DEFAULT, session -> OwnerRecord.forget(session, older));
    }
  }

  private String recordNewMarker() {
    while (true) {
      Standing standing = require();
      OwnerRecord record = standing.record;
      // A marker in an empty stand-in for the data path would make the real one look like a
      // rival's.
      if (standing.ours.isEmpty() && !record.markers().isEmpty() && lacksFiles()) {
        throw ErrorCode.STORAGE.error(
            "Cannot clean up \"%s\": the lake's files are not there. Is it mounted on this"
                + " machine?",
            catalog.dataPath());
      }
      String marker = Markers.next(record, standing.isClaimed());
      List<String> known = new ArrayList<>(record.markers());
      known.removeIf(
          name ->
              !standing.ours.contains(name)
                  && Markers.numberOf(name) + PATIENCE < Markers.numberOf(marker));
      known.add(marker);
      if (changeIfCurrent(record, session -> record.save(session, known))) {
        return marker;
      }
    }
  }

  LakeException refusal(String doubt) {
    return ErrorCode.IN_USE.error(
        """
        No file was deleted, because this catalog may not be the only one that uses "%s": %s. \
        If no other catalog needs those files, claim them for this one, with pintail claim or: %s\
        """
            .formatted(catalog.dataPath(), doubt, claimCommand));
  }

  private boolean lacksFiles() {
    List<String> some = catalog.read(location::someFiles);
    return !some.isEmpty() && some.stream().allMatch(path -> storage.find(path).isEmpty());
  }

  private void migrate() {
    catalog.change(Settings.DEFAULT, State::migrate);
    try {
      new StoredClaims(catalog, storage).copyFiles();
    } catch (LakeException e) {
      // A secret may yet be given. The files count meanwhile, and cleanup copies them.
      LoggerFactory.getLogger(Ownership.class).debug("Left the claim files for later", e);
    }
  }

  private OwnerRecord record() {
    return catalog.read(session -> new OwnerRecord(session, location));
  }

  private Standing standing() {
    OwnerRecord record = record();
    String lakeId = record.lakeId();
    List<String> found = markers.names();
    List<String> ours = found.stream().filter(record.markers()::contains).toList();
    List<String> others = found.stream().filter(name -> !ours.contains(name)).toList();
    Optional<String> doubt = record.doubt(!ours.isEmpty());
    if (doubt.isEmpty() && others.stream().anyMatch(name -> name.startsWith(lakeId))) {
      doubt =
          Optional.of("another copy of it, or a later state, has claimed or cleaned up that path");
    } else if (doubt.isEmpty() && others.stream().anyMatch(name -> name.endsWith(Markers.SOLE))) {
      doubt = Optional.of("another lake has claimed that path");
    }
    return new Standing(doubt, record, ours, !others.isEmpty());
  }

  /** Returns whether this catalog owns the path. */
  private boolean storeOwnPath() {
    Consumer<CatalogSession> store = catalog.read(location::prepareToStore);
    while (true) {
      Standing standing = look();
      OwnerRecord record = standing.record;
      boolean owned = standing.doubt.isEmpty();
      if (changeIfCurrent(
          record,
          owned ? store.andThen(session -> record.save(session, record.markers())) : store)) {
        stored();
        return owned;
      }
    }
  }

  /** False if what was concluded from the record may no longer hold. */
  private boolean changeIfCurrent(OwnerRecord record, Consumer<CatalogSession> change) {
    return catalog.write(
        Settings.DEFAULT,
        session -> {
          boolean current = record.isCurrent(session);
          if (current) {
            change.accept(session);
          }
          return current;
        });
  }

  /** Makes a change and rolls it back, to see whether the catalog would refuse it. */
  private void rehearse(Consumer<CatalogSession> change) {
    LakeException rollback = ErrorCode.CANCELLED.error("It was only a rehearsal.");
    try {
      catalog.change(
          Settings.DEFAULT,
          session -> {
            change.accept(session);
            OwnerRecord.markersIn(session); // Reading back waits for the catalog's answer.
            throw rollback;
          });
    } catch (LakeException e) {
      if (!rollback.equals(e)) {
        throw e;
      }
    }
  }

  private void stored() {
    location.markStored();
    catalog.forget();
  }
}
