package dev.pintail.engine.internal.cursor;

import dev.pintail.engine.internal.cursor.Source.Batch;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The batches that wait for their reader: the first in memory, and the rest in a file. */
final class Backlog {
  private static final long MEMORY_BYTES = 8 << 20;

  private final Deque<Batch> inMemory = new ArrayDeque<>();
  private long bytes;

  /** Not a channel, which an interrupt would close. */
  private @Nullable RandomAccessFile file;

  private @Nullable File undeleted;
  private long fileLimit;
  private long read;
  private long written;

  boolean isEmpty() {
    return inMemory.isEmpty() && read == written;
  }

  long bytes() {
    return bytes + written - read;
  }

  void add(Batch batch) {
    if (read == written && bytes < MEMORY_BYTES) {
      inMemory.add(batch);
      bytes += batch.bytes();
      return;
    }
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      batch.write(out);
      RandomAccessFile spill = file();
      if (written + out.size() > fileLimit) {
        throw ErrorCode.LIMIT.error(
            "The rest of this result had to be set aside for another statement, and would take"
                + " over half of the temporary directory's free space. Run that statement on"
                + " another connection.");
      }
      spill.seek(written);
      spill.writeInt(out.size());
      spill.write(out.toByteArray());
      written = spill.getFilePointer();
    } catch (IOException e) {
      throw failure(e);
    } finally {
      batch.free();
    }
  }

  Batch remove(Source source) {
    Batch batch = inMemory.poll();
    if (batch != null) {
      bytes -= batch.bytes();
      return batch;
    }
    try {
      RandomAccessFile spill = file();
      spill.seek(read);
      byte[] stored = new byte[spill.readInt()];
      spill.readFully(stored);
      read = spill.getFilePointer();
      return source.read(new ByteArrayInputStream(stored));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void clear() {
    inMemory.forEach(Batch::free);
    inMemory.clear();
    try {
      if (file != null) {
        file.close();
      }
      if (undeleted != null) {
        Files.deleteIfExists(undeleted.toPath());
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Backlog.class).debug("Could not remove a result's file", e);
    }
  }

  private RandomAccessFile file() throws IOException {
    if (file == null) {
      File path = Files.createTempFile("pintail-rows-", "").toFile();
      fileLimit = path.getUsableSpace() / 2;
      file = new RandomAccessFile(path, "rw");
      // Where the system lets an open file go, not even a kill leaves it behind.
      undeleted = path.delete() ? null : path;
    }
    return file;
  }

  private static LakeException failure(IOException cause) {
    return new LakeException(
        ErrorCode.STORAGE, "Cannot keep a result in the temporary directory: " + cause, cause);
  }
}
