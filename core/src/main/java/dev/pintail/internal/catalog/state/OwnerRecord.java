package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The catalog's half of the proof that it owns its data path: which catalog recorded it, for which
 * path, and the names of the markers that it has left there.
 */
public final class OwnerRecord {
  private static final String DATA_PATH = Options.DATA_PATH;
  private static final String MARKER = "marker";

  private final CatalogSession session;
  private final Map<String, String> facts = new HashMap<>();
  private final List<String> markers = new ArrayList<>();

  private OwnerRecord(CatalogSession session) {
    this.session = session;
  }

  public static OwnerRecord read(CatalogSession session) {
    OwnerRecord record = new OwnerRecord(session);
    if (StateTable.OWNER.isReadable(session)) {
      session.forEach(
          "SELECT \"key\", \"value\" FROM pintail_owner",
          row -> {
            if (row.text(1).equals(MARKER)) {
              record.markers.add(row.text(2));
            } else {
              record.facts.put(row.text(1), row.text(2));
            }
          });
    }
    return record;
  }

  /** Those that this catalog has written, or was about to. */
  public List<String> markers() {
    return markers;
  }

  /** The same for a catalog and all its copies. */
  public String lakeId() {
    String sql = "SELECT schema_uuid FROM ducklake_schema ORDER BY schema_id LIMIT 1";
    return session.query(sql, row -> row.uuid(1).toString()).stream().findFirst().orElse("lake");
  }

  /**
   * Why another catalog may use the same files, as a clause; empty if nothing here suggests it.
   *
   * @param marked whether the data path has one of {@link #markers}
   */
  public Optional<String> doubt(DataLocation location, boolean marked) {
    Origin origin = Origin.read(session).orElse(null);
    Site site = Site.of(session);
    if (origin == null) {
      return site.isNamedAfterCatalog(location.dataPath())
          ? Optional.empty()
          : Optional.of("Pintail did not create it, and cannot tell it from a copy");
    }
    if (site.cameWith(location.dataPath(), origin, facts)) {
      return Optional.empty();
    }
    Path firstData = origin.dataDirectory();
    String owned =
        facts.getOrDefault(
            DATA_PATH, firstData == null ? location.lakesOwnPath() : firstData + "/");
    boolean samePath = Origin.isSamePlace(location.dataPath(), owned);
    Optional<String> difference = site.difference(origin, facts);
    if (!samePath && location.isElsewhere()) {
      // The user has given it files of its own, unless the original has been moved to them too.
      return difference.filter(unused -> DataLocation.isGone(owned));
    }
    return samePath || marked
        ? difference
        : difference.or(() -> Optional.of("its files were in \"%s\" before".formatted(owned)));
  }

  /** Records that this catalog, where it is now, owns the data path in use. */
  public void save(DataLocation location, List<String> newMarkers) {
    // The stored path may have been replaced in this very transaction.
    String stored = OptionStore.read(session).get().get(OptionKey.global(DATA_PATH));
    String inUse = location.dataPath();
    for (StateTable table : List.of(StateTable.ORIGIN, StateTable.OWNER)) {
      if (!State.prepare(session, table)) {
        table.create(session); // There is no doing without it, so let the catalog refuse.
      }
    }
    write(session, inUse.equals(stored) ? inUse : location.lakesOwnPath(), inUse, newMarkers);
  }

  static void write(CatalogSession session, String stored, String inUse, List<String> newMarkers) {
    Origin.update(session, stored);
    Writes writes = new Writes();
    writes.execute("DELETE FROM pintail_owner");
    Writes.Target rows = StateTable.OWNER.target();
    Site.of(session).facts().forEach((key, value) -> writes.insert(rows, List.of(key, value)));
    writes.insert(rows, List.of(DATA_PATH, Origin.canonical(inUse)));
    newMarkers.forEach(marker -> writes.insert(rows, List.of(MARKER, marker)));
    writes.applyTo(session);
  }
}
