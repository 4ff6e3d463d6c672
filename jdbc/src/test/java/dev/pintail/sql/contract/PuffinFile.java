package dev.pintail.sql.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.StringJoiner;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Builds a Puffin container with a deletion vector for each snapshot. */
final class PuffinFile {
  private static final byte[] MAGIC = "PFA1".getBytes(UTF_8);

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final StringJoiner blobs = new StringJoiner(",", "{\"blobs\":[", "]}");

  PuffinFile() {
    bytes.writeBytes(MAGIC);
  }

  PuffinFile deletedBy(long snapshot, int... positions) {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(positions);
    ByteBuffer vector = ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes());
    vector.putInt(0xD1D33964).order(ByteOrder.LITTLE_ENDIAN).putLong(1).putInt(0);
    bitmap.serialize(vector);
    CRC32 checksum = new CRC32();
    checksum.update(vector.array());
    byte[] blob =
        ByteBuffer.allocate(vector.capacity() + 8)
            .putInt(vector.capacity())
            .put(vector.array())
            .putInt((int) checksum.getValue())
            .array();
    blobs.add(
        """
        {"type": "deletion-vector-v1", "offset": %d, "length": %d, "properties": {"ducklake-snapshot-id": "%d"}}
        """
            .formatted(bytes.size(), blob.length, snapshot));
    bytes.writeBytes(blob);
    return this;
  }

  byte[] finish() {
    byte[] footer = blobs.toString().getBytes(UTF_8);
    return ByteBuffer.allocate(bytes.size() + footer.length + 16)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(bytes.toByteArray())
        .put(MAGIC)
        .put(footer)
        .putInt(footer.length)
        .putInt(0)
        .put(MAGIC)
        .array();
  }
}
