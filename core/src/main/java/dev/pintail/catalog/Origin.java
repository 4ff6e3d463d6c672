package dev.pintail.catalog;

import dev.pintail.model.CatalogKind;
import dev.pintail.storage.LocalStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a lake's catalog and files were when Pintail created it. The format does not record this,
 * and without it a copy of a catalog would clean up the original's files.
 *
 * @param catalogFile null for a catalog that is not a file
 * @param dataDirectory null for files that are not local
 * @param restored whether a PostgreSQL catalog has been dumped and restored, or its database cloned
 */
record Origin(@Nullable Path catalogFile, @Nullable Path dataDirectory, boolean restored) {
  /** For a user to run in a restored catalog that has replaced its original. */
  static final String CLAIM = "UPDATE pintail_origin SET database_id = NULL";

  private static final String TABLE = "pintail_origin";

  static void record(CatalogSession session, String dataPath) {
    String catalog =
        session
            .dialect()
            .file()
            .map(file -> CatalogFile.identity(file.path()).toString())
            .orElse(null);
    session.execute(
        "CREATE TABLE IF NOT EXISTS "
            + TABLE
            + "(catalog_file VARCHAR, data_directory VARCHAR, database_id VARCHAR)");
    session.execute("DELETE FROM " + TABLE);
    session.execute(
        "INSERT INTO " + TABLE + " VALUES (?, ?, " + databaseId(session) + ")",
        catalog,
        isLocal(dataPath) ? real(dataPath).toString() : null);
  }

  static Optional<Origin> read(CatalogSession session) {

    // A role that may read only the format's tables must still be able to open the lake.
    return !session.canRead(TABLE)
        ? Optional.empty()
        : session
            .query(
                "SELECT catalog_file, data_directory, database_id <> "
                    + databaseId(session)
                    + " FROM "
                    + TABLE,
                row ->
                    new Origin(
                        path(row.optionalText(1)),
                        path(row.optionalText(2)),
                        Boolean.TRUE.equals(row.optionalFlag(3))))
            .stream()
            .findFirst();
  }

  static boolean isLocal(String path) {
    return !path.contains("://") || path.startsWith("file://");
  }

  /** The same for every spelling of a local directory, whether or not it exists yet. */
  static Path real(String directory) {
    Path path = LocalStorage.toPath(directory).toAbsolutePath().normalize();
    Path existing = path;
    while (existing.getParent() != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    return CatalogFile.identity(existing).resolve(existing.relativize(path)).normalize();
  }

  /** Object ids survive a failover, a rename and pg_upgrade, but not a dump. */
  private static String databaseId(CatalogSession session) {
    return session.dialect().kind() == CatalogKind.POSTGRES
        ? "(SELECT oid || '.' || CAST(CAST('"
            + TABLE
            + "' AS regclass) AS oid) FROM pg_database WHERE datname = current_database())"
        : "CAST(NULL AS VARCHAR)";
  }

  private static @Nullable Path path(@Nullable String text) {
    return text == null ? null : Path.of(text);
  }
}
