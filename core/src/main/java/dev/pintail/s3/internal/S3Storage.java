package dev.pintail.s3.internal;

import static java.util.stream.Collectors.groupingBy;

import dev.pintail.internal.storage.DiskCache;
import dev.pintail.internal.storage.FileErrors;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import dev.pintail.s3.S3Settings;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Files in S3 or a compatible store. They are written whole, and read in ranges through the disk
 * cache.
 */
public final class S3Storage implements Storage {
  private static final int PARALLEL_FILES = 8;
  private static final long TRANSFER_BYTES = 4 << 20;
  private static final int NOT_FOUND = 404;

  private final Function<String, S3Settings> settingsFor;
  private final CacheSettings cache;
  private final Map<S3Settings, S3Client> clients = new ConcurrentHashMap<>();

  public S3Storage(Function<String, S3Settings> settingsFor, CacheSettings cache) {
    this.settingsFor = settingsFor;
    this.cache = cache;
  }

  @Override
  public boolean isRemote(String path) {
    return true;
  }

  @Override
  public void createDirectory(String directory) {}

  @Override
  public Path createStagingDirectory(String directory) {
    try {
      return Files.createTempDirectory("pintail-staging-");
    } catch (IOException e) {
      throw new LakeException(
          ErrorCode.STORAGE,
          "Cannot write to the temporary directory, where files wait for their upload: " + e,
          e);
    }
  }

  @Override
  public Map<String, Checksum> put(Map<String, Path> files) {
    Map<String, Checksum> checksums = new ConcurrentHashMap<>();
    Parallel.forEach(
        files.entrySet(),
        PARALLEL_FILES,
        file ->
            checksums.put(
                file.getKey(),
                call(
                    "write",
                    file.getKey(),
                    (client, path) -> S3Upload.run(client, path, file.getValue()))));
    return checksums;
  }

  @Override
  public LocalFile open(StoredFile file) {
    String version = versionOf(file);
    return DiskCache.in(cache.directory())
        .open(
            cacheKey(file, version),
            LakePaths.fileName(file.path()),
            file.size(),
            cache.capacity(),
            range -> read(file, version, range));
  }

  @Override
  public void transfer(StoredFile file, OutputStream destination) throws IOException {
    String version = versionOf(file);
    for (long offset = 0; offset < file.size(); offset += TRANSFER_BYTES) {
      destination.write(
          read(
              file,
              version,
              new LocalFile.Range(offset, Math.min(TRANSFER_BYTES, file.size() - offset))));
    }
  }

  @Override
  public void forget(StoredFile file) {
    DiskCache.in(cache.directory())
        .forget(cacheKey(file, versionOf(file)), LakePaths.fileName(file.path()));
  }

  @Override
  public long readBudget() {
    return cache.capacity();
  }

  @Override
  public Optional<Entry> find(String path) {
    return head(path).map(found -> new Entry(path, found.contentLength(), found.lastModified()));
  }

  @Override
  public List<Entry> list(String directory) {
    return call("list", directory, (client, prefix) -> S3Listing.of(client, prefix, directory));
  }

  @Override
  public void delete(Collection<String> paths) {
    record Destination(S3Settings settings, String bucket) {}
    for (List<String> together :
        paths.stream()
            .filter(path -> S3Path.parse(path).isStorable())
            .collect(
                groupingBy(
                    path -> new Destination(settingsFor.apply(path), S3Path.parse(path).bucket())))
            .values()) {
      List<String> keys = together.stream().map(path -> S3Path.parse(path).key()).toList();
      call(
          "delete",
          together.get(0),
          (client, first) -> new S3Deletion(client, first.bucket()).run(keys));
    }
  }

  @Override
  public String identity(String path) {
    return S3Path.parse(path).toString();
  }

  @Override
  public void close() {
    clients.values().forEach(S3Client::close);
  }

  /**
   * A file that was added may be replaced by another of the same name. A writer never uses a name
   * twice.
   */
  private @Nullable String versionOf(StoredFile file) {
    return LakePaths.isWriterNamed(file.path())
        ? null
        : head(file.path()).orElseThrow(() -> FileErrors.missing(file.path())).eTag();
  }

  private String cacheKey(StoredFile file, @Nullable String version) {
    return String.join(
        "\n",
        String.valueOf(settingsFor.apply(file.path()).endpoint()),
        identity(file.path()),
        Long.toString(file.size()),
        String.valueOf(version));
  }

  private Optional<HeadObjectResponse> head(String path) {
    return call(
        "read",
        path,
        (client, object) -> {
          if (!object.isStorable()) {
            return Optional.empty();
          }
          try {
            return Optional.of(
                client.headObject(request -> request.bucket(object.bucket()).key(object.key())));
          } catch (S3Exception e) {
            if (e.statusCode() == NOT_FOUND) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  private byte[] read(StoredFile file, @Nullable String version, LocalFile.Range range) {
    return call("read", file.path(), new S3Download(file, version, range)::run);
  }

  private <T> T call(String verb, String path, BiFunction<S3Client, S3Path, T> request) {
    try {
      return request.apply(
          clients.computeIfAbsent(settingsFor.apply(path), S3Clients::create), S3Path.parse(path));
    } catch (AwsServiceException e) {
      // A store's own message may quote the key that signed the request.
      String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
      String hint =
          e.statusCode() == 403 || e.statusCode() == 400
              ? ". Check the keys, region and permissions of the s3 secret"
              : "";
      throw new LakeException(
          ErrorCode.STORAGE,
          "Cannot %s \"%s\": %s answered %s%s%s."
              .formatted(
                  verb,
                  path,
                  e instanceof S3Exception ? "the store" : "the token service",
                  e.statusCode(),
                  code == null ? "" : " " + code,
                  hint));
    } catch (SdkException | UncheckedIOException e) {
      String reason = String.valueOf(e.getMessage());
      throw new LakeException(
          ErrorCode.STORAGE,
          "Cannot %s \"%s\": %s"
              .formatted(
                  verb,
                  path,
                  reason.contains("Unable to load credentials")
                      ? "no credentials were found. Use CREATE SECRET (TYPE s3, ...), or set up the"
                          + " AWS SDK's default chain."
                      : reason));
    }
  }
}
