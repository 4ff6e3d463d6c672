package dev.pintail.storage;

import dev.pintail.model.file.StoredFile;

/** The former names of {@link Storage}'s methods for whole files. */
public final class WholeFiles {
  /** Fills a local file. */
  public interface Content extends Storage.Content {}

  private WholeFiles() {}

  public static Storage.Entry require(Storage storage, String path) {
    return storage.require(path);
  }

  public static byte[] read(Storage storage, String path) {
    return storage.read(path);
  }

  public static byte[] read(Storage storage, Storage.Entry file) {
    return storage.read(file);
  }

  public static void write(Storage storage, String path, byte[] bytes) {
    storage.write(path, bytes);
  }

  public static StoredFile write(Storage storage, String path, Storage.Content content) {
    return storage.write(path, content);
  }
}
