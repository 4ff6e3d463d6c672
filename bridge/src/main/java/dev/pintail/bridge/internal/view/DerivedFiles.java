package dev.pintail.bridge.internal.view;

import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import dev.pintail.storage.WholeFiles;

/** The files that are made from a lake's for other readers. Each is named after its content. */
public final class DerivedFiles {
  /** DuckDB's removal of orphans would delete a file that ends in {@code .parquet}. */
  public static final String PARQUET = ".parq";

  private DerivedFiles() {}

  /** Writes a file, unless it is there already. */
  public static StoredFile obtain(Storage storage, String path, WholeFiles.Content content) {
    return storage
        .find(path)
        .map(found -> new StoredFile(path, found.size(), null, null))
        .orElseGet(() -> WholeFiles.write(storage, path, content));
  }
}
