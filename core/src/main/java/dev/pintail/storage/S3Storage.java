package dev.pintail.storage;

import static java.util.stream.Collectors.groupingBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.LakePaths;
import dev.pintail.model.StoredFile;
import java.io.DataInputStream;
import java.io.IOException;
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
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Files in S3 or a compatible store. They are written whole, and read in ranges through the disk
 * cache.
 */
final class S3Storage implements Storage {
  private static final int PARALLEL_FILES = 8;
  private static final int MAX_KEYS_PER_DELETE = 1_000;
  private static final int NOT_FOUND = 404;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  private final Function<String, S3Settings> settingsFor;
  private final CacheSettings cache;
  private final Map<S3Settings, S3Client> clients = new ConcurrentHashMap<>();

  S3Storage(Function<String, S3Settings> settingsFor, CacheSettings cache) {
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
  public void put(Map<String, Path> files) {
    Parallel.forEach(
        files.entrySet(),
        PARALLEL_FILES,
        file ->
            call(
                "write",
                file.getKey(),
                (client, path) -> new S3Upload(client, path, file.getValue()).run()));
  }

  @Override
  public LocalFile open(StoredFile file) {
    String path = file.path();
    // A file that was added may be replaced by another of the same name. A writer never uses a name
    // twice.
    String version =
        LakePaths.isWriterNamed(path)
            ? null
            : head(path).orElseThrow(() -> FileErrors.missing(path)).eTag();
    String key =
        String.join(
            "\n",
            String.valueOf(settingsFor.apply(path).endpoint()),
            identity(path),
            Long.toString(file.size()),
            String.valueOf(version));
    return DiskCache.in(cache.directory())
        .open(
            key,
            LakePaths.fileName(path),
            file.size(),
            cache.capacity(),
            range -> read(file, version, range));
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
    return call(
        "list",
        directory,
        (client, path) ->
            client
                .listObjectsV2Paginator(request -> request.bucket(path.bucket()).prefix(path.key()))
                .contents()
                .stream()
                .filter(object -> !object.key().endsWith("/"))
                .map(
                    object ->
                        new Entry(
                            directory + object.key().substring(path.key().length()),
                            object.size(),
                            object.lastModified()))
                .toList());
  }

  @Override
  public void delete(Collection<String> paths) {
    record Destination(S3Settings settings, String bucket) {}
    for (List<String> together :
        paths.stream()
            .collect(
                groupingBy(
                    path -> new Destination(settingsFor.apply(path), S3Path.parse(path).bucket())))
            .values()) {
      for (int start = 0; start < together.size(); start += MAX_KEYS_PER_DELETE) {
        deleteBatch(
            together.subList(start, Math.min(together.size(), start + MAX_KEYS_PER_DELETE)));
      }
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

  /** The request succeeds even if some of its keys could not be deleted. */
  private void deleteBatch(List<String> paths) {
    List<ObjectIdentifier> keys =
        paths.stream()
            .map(path -> ObjectIdentifier.builder().key(S3Path.parse(path).key()).build())
            .toList();
    List<S3Error> errors =
        call(
                "delete",
                paths.get(0),
                (client, first) ->
                    client
                        .deleteObjects(
                            request ->
                                request
                                    .bucket(first.bucket())
                                    .delete(batch -> batch.objects(keys).quiet(true)))
                        .errors())
            .stream()
            .filter(error -> !"NoSuchKey".equals(error.code()))
            .toList();
    if (!errors.isEmpty()) {
      throw new LakeException(
          ErrorCode.STORAGE,
          "Cannot delete %s of %s files, such as \"%s\": %s"
              .formatted(
                  errors.size(),
                  paths.size(),
                  new S3Path(S3Path.parse(paths.get(0)).bucket(), errors.get(0).key()),
                  errors.get(0).code()));
    }
  }

  private Optional<HeadObjectResponse> head(String path) {
    return call(
        "read",
        path,
        (client, object) -> {
          if (object.key().isEmpty()) {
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
    String header = "bytes=" + range.offset() + "-" + (range.offset() + range.length() - 1);
    return call(
        "read",
        file.path(),
        (client, path) -> {
          try {
            return client
                .getObject(
                    request ->
                        request
                            .bucket(path.bucket())
                            .key(path.key())
                            .range(header)
                            .ifMatch(version),
                    (response, body) -> {
                      String whole =
                          response.contentRange() == null
                              ? "/" + response.contentLength()
                              : response.contentRange();
                      if (!whole.endsWith("/" + file.size())
                          || response.contentLength() != range.length()) {
                        body.abort();
                        return Optional.<byte[]>empty();
                      }
                      try {
                        byte[] bytes = new byte[(int) range.length()];
                        new DataInputStream(body).readFully(bytes);
                        return Optional.of(bytes);
                      } catch (IOException cutShort) {
                        throw RetryableException.create("The download was cut short", cutShort);
                      }
                    })
                .orElseThrow(() -> FileErrors.wrongSize(file));
          } catch (S3Exception e) {
            throw switch (e.statusCode()) {
              case NOT_FOUND -> FileErrors.missing(file.path());
              case PRECONDITION_FAILED -> FileErrors.replaced(file);
              case RANGE_NOT_SATISFIABLE -> FileErrors.wrongSize(file);
              default -> e;
            };
          }
        });
  }

  private <T> T call(String verb, String path, BiFunction<S3Client, S3Path, T> request) {
    try {
      return request.apply(
          clients.computeIfAbsent(settingsFor.apply(path), S3Clients::create), S3Path.parse(path));
    } catch (S3Exception e) {
      // A store's own message may quote the key that signed the request.
      String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
      String hint =
          e.statusCode() == 403 || e.statusCode() == 400
              ? ". Check the keys, region and permissions of the s3 secret"
              : "";
      throw new LakeException(
          ErrorCode.STORAGE,
          "Cannot %s \"%s\": the store answered %s%s%s."
              .formatted(verb, path, e.statusCode(), code == null ? "" : " " + code, hint));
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
