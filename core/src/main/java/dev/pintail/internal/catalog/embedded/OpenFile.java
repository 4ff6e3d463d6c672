package dev.pintail.internal.catalog.embedded;

import dev.pintail.internal.catalog.connection.WriteQueue;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.ErrorCode;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the lakes of this process share when they have the same file as their catalog. */
final class OpenFile {
  /** One for the process, as the operating system's locks on a file are. */
  private static final Map<Path, OpenFile> OPEN = new HashMap<>();

  final Path identity;
  final WriteQueue writeQueue = new WriteQueue();
  private final CatalogKind kind;
  private @Nullable DuckDbInstance duckDb;
  private int users;

  private OpenFile(Path identity, CatalogKind kind) {
    this.identity = identity;
    this.kind = kind;
  }

  /** Empty if the file is not open. */
  static synchronized Optional<CatalogKind> kindOf(Path path) {
    return Optional.ofNullable(OPEN.get(CatalogFile.identity(path))).map(file -> file.kind);
  }

  static synchronized OpenFile acquire(CatalogFile file, CatalogKind kind) {
    OpenFile open =
        file.isInMemory() && kind == CatalogKind.DUCKDB
            ? new OpenFile(file.identity(), kind)
            : OPEN.computeIfAbsent(file.identity(), identity -> new OpenFile(identity, kind));
    open.users++;
    return open;
  }

  static synchronized void release(OpenFile file) throws SQLException {
    if (--file.users == 0) {
      OPEN.remove(file.identity, file);
      if (file.duckDb != null) {
        file.duckDb.close();
      }
    }
  }

  /** Only one instance may have a file open. */
  synchronized DuckDbInstance duckDb(CatalogFile file, boolean readOnly) throws SQLException {
    if (duckDb == null) {
      duckDb = new DuckDbInstance(file, readOnly);
    } else if (duckDb.readOnly && !readOnly) {
      throw ErrorCode.READ_ONLY.error(
          "This process has the catalog \"%s\" open read-only. Close that lake before opening it"
              + " for writing.",
          file.name());
    }
    return duckDb;
  }
}
