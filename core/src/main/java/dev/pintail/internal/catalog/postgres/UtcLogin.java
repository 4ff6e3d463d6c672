package dev.pintail.internal.catalog.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Puts UTC in the message with which PostgreSQL's driver logs in. The driver always names the JVM's
 * zone there, and a server refuses names that it lacks, such as IST or Asia/Calcutta.
 */
final class UtcLogin extends FilterOutputStream {
  private static final short PROTOCOL = 3;
  private static final int HEADER_BYTES = 8;

  private boolean loggedIn;

  UtcLogin(OutputStream out) {
    super(out);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (isLogin(ByteBuffer.wrap(bytes, offset, length))) {
      out.write(inUtc(new String(bytes, offset, length, ISO_8859_1)));
    } else {
      out.write(bytes, offset, length);
    }
  }

  /** It is the first message but for short requests to encrypt, and starts with its length. */
  private boolean isLogin(ByteBuffer message) {
    int length = message.remaining();
    boolean isLogin =
        !loggedIn
            && length > HEADER_BYTES
            && message.getInt() == length
            && message.getShort() == PROTOCOL;
    loggedIn |= length > HEADER_BYTES;
    return isLogin;
  }

  /** After the header come names and values, each ended by NUL. */
  private static byte[] inUtc(String message) {
    String[] fields = message.substring(HEADER_BYTES).split("\0", -1);
    for (int i = 0; i + 1 < fields.length; i += 2) {
      if (fields[i].equals("TimeZone")) {
        fields[i + 1] = "UTC";
      }
    }
    byte[] changed =
        (message.substring(0, HEADER_BYTES) + String.join("\0", fields)).getBytes(ISO_8859_1);
    return ByteBuffer.wrap(changed).putInt(changed.length).array();
  }
}
