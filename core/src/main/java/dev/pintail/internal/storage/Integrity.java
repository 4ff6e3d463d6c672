package dev.pintail.internal.storage;

import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.ObjectStore.Mismatch;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Compares files with their checksums. */
public final class Integrity {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int PARALLEL_FILES = 4;

  private Integrity() {}

  /** Passes on the bytes that the store has now, and returns their checksum. */
  public static Checksum transfer(Storage storage, StoredFile file, OutputStream destination)
      throws IOException {
    CRC32C sum = new CRC32C();
    storage.transfer(file, new CheckedOutputStream(destination, sum));
    return Checksum.of(sum);
  }

  /** Copies a file to the local disk, and fails if it differs from its checksum. */
  public static void download(Storage storage, StoredFile file, Path destination) {
    try (OutputStream copy = Files.newOutputStream(destination)) {
      Checksum found = transfer(storage, file, copy);
      if (file.checksum() != null && !found.equals(file.checksum())) {
        throw Mismatch.DAMAGED.of(file);
      }
    } catch (IOException e) {
      throw ErrorCode.STORAGE.error(e, "Cannot copy \"%s\": %s", file.path(), e);
    }
  }

  /**
   * Fails if an engine would read other bytes than were written. Files that come without a checksum
   * pass.
   */
  public static void requireIntact(Storage storage, List<StoredFile> files) {
    Parallel.forEach(
        files.stream().filter(file -> file.checksum() != null).toList(),
        PARALLEL_FILES,
        file -> {
          if (!readsAsWritten(storage, file)) {
            // The cache may hold damage that the store has since been cured of.
            storage.forget(file);
            if (!readsAsWritten(storage, file)) {
              throw Mismatch.DAMAGED.of(file);
            }
          }
        });
  }

  /** Of a local file, which a failure calls by the {@code path} that it stands for. */
  public static Checksum of(Path file, String verb, String path) {
    CRC32C sum = new CRC32C();
    try (InputStream bytes = Files.newInputStream(file)) {
      pump(bytes, new CheckedOutputStream(OutputStream.nullOutputStream(), sum));
    } catch (IOException e) {
      throw ErrorCode.STORAGE.error(e, "Cannot %s \"%s\": %s", verb, path, e);
    }
    return Checksum.of(sum);
  }

  /** With a larger buffer than {@code transferTo} has. */
  public static void pump(InputStream source, OutputStream destination) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int length = source.read(buffer); length >= 0; length = source.read(buffer)) {
      Cancellation.check();
      destination.write(buffer, 0, length);
    }
  }

  private static boolean readsAsWritten(Storage storage, StoredFile file) {
    try (LocalFile local = storage.open(file)) {
      local.fetch(List.of(new LocalFile.Range(0, file.size())));
      return of(local.path(), "read", file.path()).equals(file.checksum());
    }
  }
}
