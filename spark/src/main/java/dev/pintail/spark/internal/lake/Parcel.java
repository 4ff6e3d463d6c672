package dev.pintail.spark.internal.lake;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/**
 * A value on its way between the driver and a task. Java serializes it even where Spark uses Kryo,
 * which cannot take records.
 */
public final class Parcel<T> implements WriterCommitMessage {
  private final byte[] bytes;

  public Parcel(T value) {
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(buffer)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.bytes = buffer.toByteArray();
  }

  @SuppressWarnings({"unchecked", "BanSerializableRead"}) // The constructor wrote it.
  public T open() {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(
          "The driver and the executors may have different versions of Pintail", e);
    }
  }
}
