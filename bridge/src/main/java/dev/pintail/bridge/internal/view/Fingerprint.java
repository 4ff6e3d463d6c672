package dev.pintail.bridge.internal.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Names files after their content, so that what is there already need not be written again. */
final class Fingerprint {
  private final MessageDigest digest = DigestUtils.getSha256Digest();

  /** A UUID that begins with a mark, and ends in a digest of the parts. */
  static UUID name(String mark, Object... parts) {
    Fingerprint fingerprint = new Fingerprint();
    Arrays.stream(parts).forEach(fingerprint::add);
    return fingerprint.name(mark);
  }

  Fingerprint add(@Nullable Object part) {
    byte[] bytes = part instanceof byte[] given ? given : String.valueOf(part).getBytes(UTF_8);
    digest.update(
        ByteBuffer.allocate(Integer.BYTES).putInt(part == null ? -1 : bytes.length).array());
    digest.update(bytes);
    return this;
  }

  UUID name(String mark) {
    return new UUID(Long.parseUnsignedLong(mark.replace("-", ""), 16), finish());
  }

  long finish() {
    return ByteBuffer.wrap(digest.digest()).getLong();
  }
}
