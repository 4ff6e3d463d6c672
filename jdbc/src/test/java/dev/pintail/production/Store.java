package dev.pintail.production;

import dev.pintail.model.file.StoredFile;
import dev.pintail.s3.S3;
import dev.pintail.s3.S3Options;
import dev.pintail.s3.S3Settings;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The test store's objects, reached without SQL. */
final class Store {
  private Store() {}

  static Storage open(Path cache) {
    return open(cache, TestS3.shared().port());
  }

  static Storage open(Path cache, int port) {
    S3Settings settings =
        new S3Settings(
            TestS3.KEY_ID,
            TestS3.SECRET,
            null,
            TestS3.REGION,
            "127.0.0.1:" + port,
            true,
            false,
            S3Options.NONE);
    return S3.storage(path -> settings, new CacheSettings(cache, 1L << 30));
  }

  /** Writes a local file or an object. */
  static void write(Storage storage, String path, byte[] content) throws IOException {
    if (storage.isRemote(path)) {
      Path staged = Files.write(Files.createTempFile("object", null), content);
      storage.put(Map.of(path, staged));
      Files.deleteIfExists(staged);
    } else {
      Files.createDirectories(Path.of(path).getParent());
      Files.write(Path.of(path), content);
    }
  }

  static byte[] read(Storage storage, String path) throws IOException {
    long size = storage.find(path).orElseThrow().size();
    try (LocalFile file = storage.open(new StoredFile(path, size, null, null))) {
      file.fetch(List.of(new LocalFile.Range(0, size)));
      return Files.readAllBytes(file.path());
    }
  }

  /** A query's rows as a Parquet file. */
  static byte[] parquet(User user, Path scratch, String query) throws IOException {
    Path file = Files.createTempFile(scratch, "rows", ".parquet");
    user.run("COPY (%s) TO '%s' (COMPRESSION uncompressed)".formatted(query, file));
    return Files.readAllBytes(file);
  }
}
