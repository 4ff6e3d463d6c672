package dev.pintail.s3.internal;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;

/** Streams a range of an open file, so that an upload holds none of it in memory. */
final class FilePart extends InputStream {
  private final RandomAccessFile file;
  private final long end;
  private long position;

  FilePart(RandomAccessFile file, long offset, long length) {
    this.file = file;
    this.position = offset;
    this.end = offset + length;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (position == end) {
      return length == 0 ? 0 : -1;
    }
    file.seek(position);
    int read = file.read(buffer, offset, (int) Math.min(length, end - position));
    if (read < 0) {
      throw new EOFException("The file shrank while it was being uploaded");
    }
    position += read;
    return read;
  }
}
