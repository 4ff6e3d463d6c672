package dev.pintail.internal.catalog.store;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Batches of rows in a private temporary file, so that a catalog need not fit in memory. */
public final class Spool implements AutoCloseable {
  private final FileChannel file;
  private final ObjectOutputStream out;
  private long batches;

  /** Some rows of the table with this index. */
  public record Batch(int table, List<List<@Nullable Object>> rows) implements Serializable {}

  public Spool() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("pintail-catalog-", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public void add(Batch batch) {
    try {
      out.writeObject(batch);
      out.reset();
      batches++;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Nothing may be added afterwards. */
  public void forEach(Consumer<Batch> consumer) {
    try {
      out.flush();
      ObjectInputStream in =
          new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
      for (long i = 0; i < batches; i++) {
        consumer.accept((Batch) in.readObject());
      }
    } catch (IOException | ClassNotFoundException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static LakeException failure(Exception e) {
    return new LakeException(
        ErrorCode.STORAGE,
        "Cannot use the temporary directory, where the catalog waits to be copied: " + e,
        e);
  }
}
