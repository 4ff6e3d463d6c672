package dev.pintail.bridge.internal.source;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.DeletionVectors;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rows of a data file that the source table does not have.
 *
 * @param place tells them from the file's other deletes
 * @param path the file that lists them, unless the table's metadata does
 */
public record Deletes(
    String place, @Nullable String path, Function<SourceFile, RoaringBitmap> positions) {
  /** A deletion vector in a part of a file. Delta and Iceberg store one alike. */
  public static Deletes vector(Storage storage, String path, long offset, int length) {
    return new Deletes(path + "@" + offset, path, file -> read(storage, path, offset, length));
  }

  private static RoaringBitmap read(Storage storage, String path, long offset, int length) {
    long size = storage.require(path).size();
    if (offset < 0 || length < 0 || offset + length > size) {
      throw ErrorCode.CORRUPT.error(
          "\"%s\" is too short for the deletion vector that it should hold.", path);
    }
    byte[] blob = new byte[length];
    try (LocalFile local = storage.open(new StoredFile(path, size, null, null))) {
      local.fetch(List.of(new LocalFile.Range(offset, length)));
      try (RandomAccessFile bytes = new RandomAccessFile(local.path().toFile(), "r")) {
        bytes.seek(offset);
        bytes.readFully(blob);
      }
    } catch (IOException e) {
      throw ErrorCode.STORAGE.error(e, "Cannot read \"%s\": %s", path, e);
    }
    return DeletionVectors.decode(ByteBuffer.wrap(blob), path);
  }
}
