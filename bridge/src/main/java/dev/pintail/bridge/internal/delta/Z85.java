package dev.pintail.bridge.internal.delta;

import dev.pintail.model.ErrorCode;
import java.nio.ByteBuffer;
import java.util.UUID;

/** The base-85 text in which a Delta log has the names and the content of deletion vectors. */
final class Z85 {
  private static final String DIGITS =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
  private static final int DIGITS_PER_WORD = 5;
  static final int UUID_LENGTH = 20;

  private Z85() {}

  static String encode(UUID uuid) {
    ByteBuffer bytes =
        ByteBuffer.allocate(16)
            .putLong(uuid.getMostSignificantBits())
            .putLong(uuid.getLeastSignificantBits());
    char[] text = new char[UUID_LENGTH];
    for (int end = UUID_LENGTH; end > 0; end -= DIGITS_PER_WORD) {
      long word = Integer.toUnsignedLong(bytes.getInt((end / DIGITS_PER_WORD - 1) * Integer.BYTES));
      for (int i = 1; i <= DIGITS_PER_WORD; i++, word /= DIGITS.length()) {
        text[end - i] = DIGITS.charAt((int) (word % DIGITS.length()));
      }
    }
    return new String(text);
  }

  static UUID decodeUuid(String text) {
    ByteBuffer bytes = ByteBuffer.wrap(decode(text));
    return new UUID(bytes.getLong(), bytes.getLong());
  }

  static byte[] decode(String text) {
    if (text.length() % DIGITS_PER_WORD != 0 || text.chars().anyMatch(c -> DIGITS.indexOf(c) < 0)) {
      throw ErrorCode.CORRUPT.error("The Delta log has a deletion vector that is not in base 85.");
    }
    ByteBuffer bytes = ByteBuffer.allocate(text.length() / DIGITS_PER_WORD * Integer.BYTES);
    for (int start = 0; start < text.length(); start += DIGITS_PER_WORD) {
      long word = 0;
      for (int i = 0; i < DIGITS_PER_WORD; i++) {
        word = word * DIGITS.length() + DIGITS.indexOf(text.charAt(start + i));
      }
      bytes.putInt((int) word);
    }
    return bytes.array();
  }
}
