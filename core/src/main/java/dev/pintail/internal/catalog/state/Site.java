package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.embedded.CatalogFile;
import java.util.Map;
import java.util.Optional;

/** What tells a catalog from a copy of it: facts about its file or server that no copy inherits. */
interface Site {
  static Site of(CatalogSession session) {
    Optional<CatalogFile> file = session.dialect().file();
    return file.isPresent() ? new FileSite(file.get()) : new ServerSite(session);
  }

  /** Changes when the catalog is replaced, also by a copy of itself. */
  String incarnation();

  /** What to record, for a later {@link #difference}. */
  Map<String, String> facts();

  /**
   * Why this may not be the catalog that recorded the facts, as a clause.
   *
   * @param recorded empty for a lake from before there were such records
   */
  Optional<String> difference(Origin origin, Map<String, String> recorded);

  /** Whether the data path was moved or copied along with the catalog, as part of one folder. */
  default boolean cameWith(String dataPath, Origin origin, Map<String, String> recorded) {
    return false;
  }

  /** Whether the data path is this catalog's default one, which a copy's could not be. */
  default boolean isNamedAfterCatalog(String dataPath) {
    return false;
  }
}
