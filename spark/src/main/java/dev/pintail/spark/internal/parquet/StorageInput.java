package dev.pintail.spark.internal.parquet;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.util.List;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/**
 * A stored file for Parquet's readers. Of a remote one, only the parts that are read get fetched.
 */
final class StorageInput implements InputFile, Closeable {
  private final StoredFile stored;
  private final LocalFile local;
  private final RandomAccessFile bytes;

  StorageInput(Storage storage, StoredFile stored) throws IOException {
    this.stored = stored;
    this.local = storage.open(stored);
    try {
      long tail = requireNonNullElse(stored.footerSize(), 0L) + 8;
      fetch(List.of(new LocalFile.Range(stored.size() - tail, tail)));
      this.bytes = new RandomAccessFile(local.path().toFile(), "r");
    } catch (IOException | RuntimeException e) {
      local.close();
      throw e;
    }
  }

  /** Fetches several ranges at once, ahead of their reading. */
  void fetch(List<LocalFile.Range> ranges) {
    local.fetch(ranges);
  }

  @Override
  public long getLength() {
    return stored.size();
  }

  /** The streams share one position, so only the newest may be used. */
  @Override
  public SeekableInputStream newStream() {
    InputStream fetching =
        new InputStream() {
          @Override
          public int read() throws IOException {
            fetch(List.of(new LocalFile.Range(bytes.getFilePointer(), 1)));
            return bytes.read();
          }

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            fetch(List.of(new LocalFile.Range(bytes.getFilePointer(), length)));
            return bytes.read(into, offset, length);
          }
        };
    return new DelegatingSeekableInputStream(fetching) {
      @Override
      public long getPos() throws IOException {
        return bytes.getFilePointer();
      }

      @Override
      public void seek(long position) throws IOException {
        bytes.seek(position);
      }
    };
  }

  @Override
  public void close() throws IOException {
    try (local) {
      bytes.close();
    }
  }

  @Override
  public String toString() {
    return stored.path();
  }
}
