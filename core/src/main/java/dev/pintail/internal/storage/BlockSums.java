package dev.pintail.internal.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.BitSet;
import java.util.zip.CRC32C;

/**
 * A checksum for each block of a cached file, so that a crash, a bad disk or a careless copy of the
 * cache costs a download and never a wrong value.
 */
record BlockSums(Path data, long size) {
  static final String SUFFIX = ".sums";
  static final int BLOCK_BYTES = 64 << 10;

  /** The blocks that were found sound, while a file was as it was at that time. */
  private record Checked(FileTime modified, BitSet blocks) {}

  /**
   * A point query must not read all the blocks that it might need, again and again. Like the
   * directories that it describes, it is shared by all lakes of a process.
   */
  private static final Cache<Path, Checked> CHECKED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(8 << 20)
          .weigher((Path file, Checked checked) -> 400 + checked.blocks.size() / Byte.SIZE)
          .build();

  /** The bytes start at a block, and end at one or with the file. */
  void record(long offset, byte[] bytes) throws IOException {
    ByteBuffer sums = ByteBuffer.allocate((bytes.length / BLOCK_BYTES + 1) * Integer.BYTES);
    for (int start = 0; start < bytes.length; start += BLOCK_BYTES) {
      sums.putInt(sum(bytes, start, Math.min(BLOCK_BYTES, bytes.length - start)));
    }
    try (RandomAccessFile file = new RandomAccessFile(path().toFile(), "rw")) {
      file.seek(offset / BLOCK_BYTES * Integer.BYTES);
      file.write(sums.array(), 0, sums.position());
    }
  }

  /** Those of the blocks that do not hold what was downloaded. */
  BitSet damagedAmong(BitSet blocks) throws IOException {
    BitSet damaged = new BitSet();
    if (blocks.isEmpty()) {
      return damaged;
    }
    FileTime modified = Files.getLastModifiedTime(data);
    Checked known = CHECKED.getIfPresent(data);
    BitSet sound = new BitSet();
    if (known != null && known.modified.equals(modified)) {
      sound.or(known.blocks);
    }
    BitSet unchecked = (BitSet) blocks.clone();
    unchecked.andNot(sound);
    if (unchecked.isEmpty()) {
      return damaged;
    }
    ByteBuffer sums =
        ByteBuffer.wrap(Files.exists(path()) ? Files.readAllBytes(path()) : new byte[0]);
    byte[] bytes = new byte[(int) Math.min(size, BLOCK_BYTES)];
    try (RandomAccessFile file = new RandomAccessFile(data.toFile(), "r")) {
      for (int block : unchecked.stream().toArray()) {
        long offset = (long) block * BLOCK_BYTES;
        int length = (int) Math.min(BLOCK_BYTES, size - offset);
        file.seek(offset);
        file.readFully(bytes, 0, length);
        boolean matches =
            (block + 1) * Integer.BYTES <= sums.limit()
                && sums.getInt(block * Integer.BYTES) == sum(bytes, 0, length);
        (matches ? sound : damaged).set(block);
      }
    }
    CHECKED.put(data, new Checked(modified, sound));
    return damaged;
  }

  private Path path() {
    return data.resolveSibling(data.getFileName() + SUFFIX);
  }

  private static int sum(byte[] bytes, int offset, int length) {
    CRC32C sum = new CRC32C();
    sum.update(bytes, offset, length);
    return (int) sum.getValue();
  }
}
