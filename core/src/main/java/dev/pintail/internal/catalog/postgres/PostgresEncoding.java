package dev.pintail.internal.catalog.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The character set of a PostgreSQL database. DuckDB ignores it, and sends and expects UTF-8 bytes.
 * So unless it is Unicode, programs agree on ASCII only.
 */
record PostgresEncoding(Charset charset) {
  static final PostgresEncoding UNICODE = new PostgresEncoding(UTF_8);

  /** A SQL_ASCII database keeps the bytes that it is given. */
  static PostgresEncoding of(@Nullable String name) {
    if (name == null || name.equals("UTF8") || name.equals("SQL_ASCII")) {
      return UNICODE;
    }
    String javaName = name.replace("WIN", "windows-");
    return new PostgresEncoding(
        Charset.isSupported(javaName) ? Charset.forName(javaName) : StandardCharsets.US_ASCII);
  }

  boolean isPortable(String text) {
    return charset.equals(UTF_8) || text.chars().allMatch(c -> c < 0x80);
  }

  /** Undoes the server's conversion of text whose stored bytes are UTF-8, as DuckDB's are. */
  @Nullable String asWritten(@Nullable String text) {
    if (text == null || isPortable(text)) {
      return text;
    }
    try {
      return UTF_8
          .newDecoder()
          .decode(charset.newEncoder().encode(CharBuffer.wrap(text)))
          .toString();
    } catch (CharacterCodingException convertedOnTheWayIn) {
      return text;
    }
  }
}
