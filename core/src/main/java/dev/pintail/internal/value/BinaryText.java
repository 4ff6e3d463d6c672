package dev.pintail.internal.value;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;

/** The text of blobs and UUIDs. */
final class BinaryText {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private BinaryText() {}

  static String formatBlob(byte[] bytes) {
    StringBuilder out = new StringBuilder(bytes.length);
    for (byte b : bytes) {
      if (b >= ' ' && b <= '~' && b != '\\' && b != '\'' && b != '"') {
        out.append((char) b);
      } else {
        out.append("\\x").append(HEX.toHighHexDigit(b)).append(HEX.toLowHexDigit(b));
      }
    }
    return out.toString();
  }

  static byte[] parseBlob(String text) {
    TextCursor cursor = new TextCursor(text);
    byte[] bytes = new byte[text.length()];
    int length = 0;
    while (!cursor.atEnd()) {
      if (cursor.accept('\\')) {
        cursor.expect('x');
        bytes[length++] = (byte) readHex(cursor, 2);
      } else if (cursor.peek() < 0x80) {
        bytes[length++] = (byte) cursor.next();
      } else {
        throw cursor.expected("ASCII or an escape such as \\xFF");
      }
    }
    return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
  }

  /** Unlike {@link UUID#fromString}, insists on every digit. */
  static UUID parseUuid(String text) {
    TextCursor cursor = new TextCursor(text);
    long high = readHex(cursor, 8) << 32 | readGroup(cursor, 4) << 16 | readGroup(cursor, 4);
    long low = readGroup(cursor, 4) << 48 | readGroup(cursor, 12);
    return cursor.last(new UUID(high, low));
  }

  private static long readGroup(TextCursor cursor, int digits) {
    cursor.expect('-');
    return readHex(cursor, digits);
  }

  private static long readHex(TextCursor cursor, int digits) {
    long value = 0;
    for (int i = 0; i < digits; i++) {
      if (!HexFormat.isHexDigit(cursor.peek())) {
        throw cursor.expected("a hexadecimal digit");
      }
      value = value << 4 | HexFormat.fromHexDigit(cursor.next());
    }
    return value;
  }
}
