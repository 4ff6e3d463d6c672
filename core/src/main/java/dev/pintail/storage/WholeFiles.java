package dev.pintail.storage;

import dev.pintail.internal.storage.Integrity;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads and writes files that are small enough to hold in memory. */
public final class WholeFiles {
  /** Fills a local file. */
  public interface Content {
    void writeTo(Path file) throws IOException;
  }

  private WholeFiles() {}

  public static Storage.Entry require(Storage storage, String path) {
    return storage
        .find(path)
        .orElseThrow(
            () ->
                new LakeException(
                    ErrorCode.STORAGE, "The file \"%s\" does not exist.".formatted(path)));
  }

  public static byte[] read(Storage storage, String path) {
    return read(storage, require(storage, path));
  }

  public static byte[] read(Storage storage, Storage.Entry file) {
    if (file.size() == 0) {
      return new byte[0];
    }
    try (LocalFile local = storage.open(new StoredFile(file.path(), file.size(), null, null))) {
      local.fetch(List.of(new LocalFile.Range(0, file.size())));
      return Files.readAllBytes(local.path());
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.STORAGE, "Cannot read \"%s\": %s".formatted(file.path(), e), e);
    }
  }

  public static void write(Storage storage, String path, byte[] bytes) {
    write(storage, path, file -> Files.write(file, bytes));
  }

  /** Copies a file of any size, unless it differs from its checksum. */
  public static StoredFile copy(Storage storage, StoredFile source, String path) {
    return write(storage, path, file -> Integrity.download(storage, source, file));
  }

  /** The file appears durably and whole, or not at all. It may be of any size. */
  public static StoredFile write(Storage storage, String path, Content content) {
    Path staging = storage.createStagingDirectory(LakePaths.parent(path));
    try {
      Path local = staging.resolve("file");
      content.writeTo(local);
      long size = Files.size(local);
      return new StoredFile(path, size, null, null, storage.put(Map.of(path, local)).get(path));
    } catch (IOException e) {
      throw new LakeException(ErrorCode.STORAGE, "Cannot write \"%s\": %s".formatted(path, e), e);
    } finally {
      LocalStorage.deleteScratch(staging);
    }
  }
}
