package dev.pintail.internal.catalog.store;

import dev.pintail.internal.value.DeferredValues;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.value.ValueSizes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A private temporary file for inlined rows that do not fit in the heap. It has no name, and goes
 * when the last of its rows is garbage. It is no channel, which an interrupt would close for all.
 */
public final class SpilledRows implements DeferredValues.Source {
  private final RandomAccessFile file;

  SpilledRows() {
    try {
      File name = Files.createTempFile("pintail-rows-", null).toFile();
      file = new RandomAccessFile(name, "rw");
      if (!name.delete()) {
        name.deleteOnExit();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  synchronized DeferredValues add(List<@Nullable Object> values) {
    try {
      ByteArrayOutputStream record = new ByteArrayOutputStream();
      record.write(new byte[Integer.BYTES]);
      try (ObjectOutputStream out = new ObjectOutputStream(record)) {
        out.writeObject(values.toArray());
      }
      byte[] bytes = record.toByteArray();
      ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES);
      long position = file.length();
      file.seek(position);
      file.write(bytes);
      return new DeferredValues(this, position, values.size(), ValueSizes.of(values));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public List<@Nullable Object> read(long position) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(recordAt(position)))) {
      return Arrays.asList((Object[]) in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw failure(e);
    }
  }

  private synchronized byte[] recordAt(long position) throws IOException {
    byte[] length = new byte[Integer.BYTES];
    file.seek(position);
    file.readFully(length);
    byte[] record = new byte[ByteBuffer.wrap(length).getInt()];
    file.readFully(record);
    return record;
  }

  private static LakeException failure(Exception e) {
    return new LakeException(
        ErrorCode.STORAGE,
        "Cannot use the temporary directory for inlined rows that do not fit in memory: " + e,
        e);
  }
}
