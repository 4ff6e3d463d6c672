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
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * Whether this catalog is the one that may delete in its data path. Two things must hold: the
 * catalog is no copy ({@link OwnerRecord}), and the data path has no marker from another catalog of
 * the same lake. Each cleanup replaces the marker, so a copy that nothing else gives away is found
 * out as soon as the original has cleaned up once more.
 */
public final class Ownership {
  /** Ends the marker of a catalog whose user has said that no other lake may delete there. */
  private static final String SOLE = ".sole";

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
      return ours.stream().anyMatch(name -> name.endsWith(SOLE));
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
    return catalog.read(session -> OwnerRecord.read(session).doubt(location, true));
  }

  /**
   * Makes this catalog the only one that deletes in the data path: any other refuses from now on. A
   * data path that overrides the stored one replaces it.
   */
  public void claim() {
    catalog.requireWritable();
    if (catalog.read(this::lacksFiles)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot claim \"%s\": the lake's files are not there. Give the data path that has them.",
          catalog.dataPath());
    }
    boolean stores = location.isOverridden() || location.isOutdated();
    catalog.change(
        Settings.DEFAULT,
        session -> {
          OwnerRecord record = OwnerRecord.read(session);
          String marker = newMarker(record, true);
          RestoreLeftovers.remove(session);
          if (stores) {
            location.store(session);
          }
          record.save(location, List.of(marker));
          // Reading back waits for the catalog, so that a role that it refuses disowns nobody.
          OwnerRecord.read(session);
          // If the commit fails, no catalog knows the marker, and all refuse until one claims
          // again.
          replaceMarkers(markers.names(), marker);
        });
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
        catalog.change(Settings.DEFAULT, this::migrate);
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

  /** Without the lock, another cleanup of this catalog may be moving the marker on just now. */
  Standing look() {
    Standing standing = catalog.read(this::standing);
    while (standing.doubt.isPresent()
        && !catalog.read(OwnerRecord::read).markers().equals(standing.record.markers())) {
      standing = catalog.read(this::standing);
    }
    return standing;
  }

  /** Refuses unless this catalog may delete. */
  Standing require(CatalogSession session) {
    Standing standing = standing(session);
    if (standing.doubt.isPresent()) {
      throw refusal(standing.doubt.get());
    }
    return standing;
  }

  /**
   * Moves the marker on. The catalog learns of the new one first, so that a crash at any point
   * leaves none that it would take for another's.
   */
  void renew() {
    if (location.isOutdated()) {
      storeOwnPath();
    }
    String marker = catalog.write(Settings.DEFAULT, this::recordNewMarker);
    catalog.change(
        Settings.DEFAULT,
        session -> {
          Standing standing = require(session);
          // Another cleanup of this catalog may have overtaken this one.
          if (standing.record.markers().contains(marker)) {
            replaceMarkers(standing.ours, marker);
            standing.record.save(location, List.of(marker));
          }
        });
  }

  private String recordNewMarker(CatalogSession session) {
    Standing standing = require(session);
    // A marker in an empty stand-in for the data path would make the real one look like a rival's.
    if (standing.ours.isEmpty() && !standing.record.markers().isEmpty() && lacksFiles(session)) {
      throw ErrorCode.STORAGE.error(
          "Cannot clean up \"%s\": the lake's files are not there. Is it mounted on this machine?",
          catalog.dataPath());
    }
    List<String> known = new ArrayList<>(standing.ours);
    known.add(newMarker(standing.record, standing.isClaimed()));
    standing.record.save(location, known);
    return known.get(known.size() - 1);
  }

  LakeException refusal(String doubt) {
    return ErrorCode.IN_USE.error(
        """
        No file was deleted, because this catalog may not be the only one that uses "%s": %s. \
        If no other catalog needs those files, claim them for this one, with pintail claim or: %s\
        """
            .formatted(catalog.dataPath(), doubt, claimCommand));
  }

  private boolean lacksFiles(CatalogSession session) {
    return location.lacksFiles(session, path -> storage.find(path).isPresent());
  }

  private void migrate(CatalogSession session) {
    State.migrate(session);
    try {
      new StoredClaims(session, storage, catalog.dataPath()).copyFiles();
    } catch (LakeException e) {
      // A secret may yet be given. The files count meanwhile, and cleanup copies them.
      LoggerFactory.getLogger(Ownership.class).debug("Left the claim files for later", e);
    }
  }

  Standing standing(CatalogSession session) {
    OwnerRecord record = OwnerRecord.read(session);
    String lakeId = record.lakeId();
    List<String> found = markers.names();
    List<String> ours = found.stream().filter(record.markers()::contains).toList();
    List<String> others = found.stream().filter(name -> !ours.contains(name)).toList();
    Optional<String> doubt = record.doubt(location, !ours.isEmpty());
    if (doubt.isEmpty() && others.stream().anyMatch(name -> name.startsWith(lakeId))) {
      doubt =
          Optional.of("another copy of it, or a later state, has claimed or cleaned up that path");
    } else if (doubt.isEmpty() && others.stream().anyMatch(name -> name.endsWith(SOLE))) {
      doubt = Optional.of("another lake has claimed that path");
    }
    return new Standing(doubt, record, ours, !others.isEmpty());
  }

  /** Returns whether this catalog owns the path. */
  private boolean storeOwnPath() {
    boolean owned =
        catalog.write(
            Settings.DEFAULT,
            session -> {
              Standing standing = standing(session);
              location.store(session);
              if (standing.doubt.isEmpty()) {
                standing.record.save(location, standing.ours);
              }
              return standing.doubt.isEmpty();
            });
    stored();
    return owned;
  }

  private void replaceMarkers(List<String> old, String marker) {
    markers.add(marker);
    markers.remove(old.stream().filter(name -> !name.equals(marker)).toList());
  }

  private void stored() {
    location.markStored();
    catalog.forget();
  }

  private static String newMarker(OwnerRecord record, boolean sole) {
    return record.lakeId() + "." + UUID.randomUUID() + (sole ? SOLE : "");
  }
}
