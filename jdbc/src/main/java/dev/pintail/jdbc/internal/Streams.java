package dev.pintail.jdbc.internal;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads the streams and large objects that are given as parameters. */
final class Streams {
  static final long TO_THE_END = -1;

  private static final int BUFFER_CHARS = 8192;

  private Streams() {}

  /** The bytes or the text of a stream or large object. Any other value stays as it is. */
  static @Nullable Object drain(@Nullable Object value, long length) throws SQLException {
    if (length > Integer.MAX_VALUE) {
      throw ErrorCode.LIMIT.error("A parameter can hold at most 2 GiB.");
    }
    int limit = length < 0 ? Integer.MAX_VALUE : (int) length;
    try {
      if (value instanceof InputStream stream) {
        byte[] bytes = stream.readNBytes(limit);
        requireLength(bytes.length, length);
        return bytes;
      }
      if (value instanceof Reader reader) {
        String text = read(reader, limit);
        requireLength(text.length(), length);
        return text;
      }
    } catch (IOException e) {
      throw new LakeException(ErrorCode.STORAGE, "Cannot read the stream of a parameter: " + e, e);
    }
    if (value instanceof Blob blob) {
      return drain(blob.getBinaryStream(), blob.length());
    }
    return value instanceof Clob clob ? drain(clob.getCharacterStream(), clob.length()) : value;
  }

  private static String read(Reader reader, int limit) throws IOException {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[BUFFER_CHARS];
    while (text.length() < limit) {
      int count = reader.read(buffer, 0, Math.min(buffer.length, limit - text.length()));
      if (count < 0) {
        break;
      }
      text.append(buffer, 0, count);
    }
    return text.toString();
  }

  private static void requireLength(int found, long promised) throws SQLException {
    if (found < promised) {
      throw SqlErrors.of(
          "22026",
          "The stream ended at %s, short of its stated length of %s.".formatted(found, promised));
    }
  }
}
