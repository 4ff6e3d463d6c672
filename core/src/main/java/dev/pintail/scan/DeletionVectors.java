package dev.pintail.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads deletes in Puffin form: one bare vector, or a container with a cumulative vector for each
 * snapshot.
 */
public final class DeletionVectors {
  private static final int VECTOR_MAGIC = 0xD1D33964;
  private static final int CONTAINER_MAGIC = 0x50464131;
  private static final int CONTAINER_TAIL_BYTES = 12;

  private DeletionVectors() {}

  public static Deletions read(DeleteFile file, byte[] content) {
    try {
      ByteBuffer bytes = ByteBuffer.wrap(content);
      return bytes.getInt(0) == CONTAINER_MAGIC
          ? container(bytes, file.begin())
          : Deletions.of(file.begin(), vector(bytes));
    } catch (IOException | RuntimeException e) {
      throw damaged(file.stored().path(), e);
    }
  }

  /** The positions in one bare vector, which is also how Iceberg and Delta store one. */
  public static RoaringBitmap decode(ByteBuffer blob, String path) {
    try {
      return vector(blob);
    } catch (IOException | RuntimeException e) {
      throw damaged(path, e);
    }
  }

  /** A bare vector of the positions. */
  public static byte[] encode(RoaringBitmap positions) {
    RoaringBitmap compact = positions.clone();
    compact.runOptimize();
    ByteBuffer body = ByteBuffer.allocate(16 + compact.serializedSizeInBytes());
    // One bitmap, for the positions whose high half is 0.
    body.putInt(VECTOR_MAGIC).order(ByteOrder.LITTLE_ENDIAN).putLong(1).putInt(0);
    compact.serialize(body);
    return frame(body.array());
  }

  /** Puts a length before a vector's magic and bitmaps, and a checksum after them. */
  public static byte[] frame(byte[] body) {
    CRC32 checksum = new CRC32();
    checksum.update(body);
    return ByteBuffer.allocate(body.length + 2 * Integer.BYTES)
        .putInt(body.length)
        .put(body)
        .putInt((int) checksum.getValue())
        .array();
  }

  private static LakeException damaged(String path, Exception cause) {
    return ErrorCode.CORRUPT.error(
        cause, "The deletion vector \"%s\" is damaged: %s", path, cause.getMessage());
  }

  private static Deletions container(ByteBuffer bytes, long firstSnapshot) throws IOException {
    int tail = bytes.limit() - CONTAINER_TAIL_BYTES;
    int footerLength = Integer.reverseBytes(bytes.getInt(tail));
    if (bytes.getInt(tail + 4) != 0 || bytes.getInt(tail + 8) != CONTAINER_MAGIC) {
      throw new IOException("its footer is compressed or missing");
    }
    JsonObject footer =
        JsonParser.parseString(
                UTF_8.decode(bytes.slice(tail - footerLength, footerLength)).toString())
            .getAsJsonObject();
    Deletions.Builder deletions = new Deletions.Builder();
    for (JsonElement element : footer.getAsJsonArray("blobs")) {
      JsonObject blob = element.getAsJsonObject();
      if (blob.get("type").getAsString().equals("deletion-vector-v1")) {
        JsonElement stamp =
            blob.has("properties")
                ? blob.getAsJsonObject("properties").get("ducklake-snapshot-id")
                : null;
        deletions.add(
            stamp == null ? firstSnapshot : stamp.getAsLong(),
            vector(bytes.slice(blob.get("offset").getAsInt(), blob.get("length").getAsInt())));
      }
    }
    return deletions.build();
  }

  private static RoaringBitmap vector(ByteBuffer blob) throws IOException {
    int length = blob.getInt(0);
    CRC32 checksum = new CRC32();
    checksum.update(blob.slice(4, length));
    if (blob.getInt(4) != VECTOR_MAGIC || (int) checksum.getValue() != blob.getInt(4 + length)) {
      throw new IOException("its checksum does not match");
    }
    ByteBuffer body = blob.slice(8, length - 4).order(ByteOrder.LITTLE_ENDIAN);
    RoaringBitmap positions = new RoaringBitmap();
    for (long remaining = body.getLong(); remaining > 0; remaining--) {
      long highBits = Integer.toUnsignedLong(body.getInt()) << 32;
      RoaringBitmap part = new RoaringBitmap();
      part.deserialize(body.slice());
      body.position(body.position() + part.serializedSizeInBytes());
      if (!part.isEmpty()) {
        Deletions.position(highBits + Integer.toUnsignedLong(part.last()));
        positions.or(part);
      }
    }
    return positions;
  }
}
