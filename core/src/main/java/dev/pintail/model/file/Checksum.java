package dev.pintail.model.file;

import java.io.Serializable;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** The CRC-32C of all of a file's bytes. */
public record Checksum(int crc32c) implements Serializable {
  public static Checksum of(CRC32C sum) {
    return new Checksum((int) sum.getValue());
  }

  public static Checksum parse(String hexadecimal) {
    return new Checksum(HexFormat.fromHexDigits(hexadecimal));
  }

  /** Eight hexadecimal digits. */
  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(crc32c);
  }
}
