package dev.pintail.bridge.internal.source;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.DeletionVectors;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import dev.pintail.storage.WholeFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** A deletion vector in a part of a file. Delta and Iceberg store one alike. */
public record StoredVector(Storage storage, String location, long offset, int length)
    implements SourceFile.Deletes {
  @Override
  public Optional<String> path() {
    return Optional.of(location);
  }

  @Override
  public RoaringBitmap positionsIn(SourceFile file) {
    long size = WholeFiles.require(storage, location).size();
    if (offset < 0 || length < 0 || offset + length > size) {
      throw new LakeException(
          ErrorCode.CORRUPT,
          "\"%s\" is too short for the deletion vector that it should hold.".formatted(location));
    }
    byte[] blob = new byte[length];
    try (LocalFile local = storage.open(new StoredFile(location, size, null, null))) {
      local.fetch(List.of(new LocalFile.Range(offset, length)));
      try (RandomAccessFile bytes = new RandomAccessFile(local.path().toFile(), "r")) {
        bytes.seek(offset);
        bytes.readFully(blob);
      }
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.STORAGE, "Cannot read \"%s\": %s".formatted(location, e), e);
    }
    return DeletionVectors.decode(ByteBuffer.wrap(blob), location);
  }
}
