package dev.pintail.s3.internal;

import static java.util.stream.Collectors.groupingBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.StoredFile;
import dev.pintail.s3.S3Settings;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.ObjectStore;
import dev.pintail.storage.Storage;
import java.io.UncheckedIOException;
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

/** The objects of S3 or a compatible store. */
public final class S3Store implements ObjectStore {
  private static final int NOT_FOUND = 404;
  private static final int CONFLICT = 409;
  private static final int PRECONDITION_FAILED = 412;
  private static final int NOT_IMPLEMENTED = 501;

  private final Function<String, S3Settings> settingsFor;
  private final Map<S3Settings, S3Client> clients = new ConcurrentHashMap<>();

  public S3Store(Function<String, S3Settings> settingsFor) {
    this.settingsFor = settingsFor;
  }

  @Override
  public void write(String path, Path content, Checksum checksum) {
    call(
        "write",
        path,
        (client, target) -> new S3Upload(client, target, content, checksum, null).run());
  }

  @Override
  public boolean writeIfAbsent(String path, Path content, Checksum checksum) {
    return call(
        "write",
        path,
        (client, target) -> {
          try {
            new S3Upload(client, target, content, checksum, "*").run();
            return true;
          } catch (S3Exception e) {
            return switch (e.statusCode()) {
              case CONFLICT, PRECONDITION_FAILED -> false;
              case NOT_IMPLEMENTED -> ObjectStore.super.writeIfAbsent(path, content, checksum);
              default -> throw e;
            };
          }
        });
  }

  @Override
  public List<Storage.Entry> list(String directory) {
    return call("list", directory, (client, prefix) -> S3Listing.of(client, prefix, directory));
  }

  @Override
  public void delete(Collection<String> paths) {
    record Destination(S3Settings settings, String bucket) {}
    Map<Destination, List<String>> groups =
        paths.stream()
            .filter(path -> S3Path.parse(path).isStorable())
            .collect(
                groupingBy(
                    path -> new Destination(settingsFor.apply(path), S3Path.parse(path).bucket())));
    for (List<String> group : groups.values()) {
      List<String> keys = group.stream().map(path -> S3Path.parse(path).key()).toList();
      call(
          "delete",
          group.get(0),
          (client, first) -> new S3Deletion(client, first.bucket()).run(keys));
    }
  }

  @Override
  public String serverOf(String path) {
    return String.valueOf(settingsFor.apply(path).endpoint());
  }

  @Override
  public void close() {
    clients.values().forEach(S3Client::close);
  }

  @Override
  public Optional<Head> head(String path) {
    return call("read", path, (client, object) -> head(client, object, path));
  }

  private static Optional<Head> head(S3Client client, S3Path object, String path) {
    if (!object.isStorable()) {
      return Optional.empty();
    }
    try {
      HeadObjectResponse found =
          client.headObject(request -> request.bucket(object.bucket()).key(object.key()));
      Storage.Entry entry = new Storage.Entry(path, found.contentLength(), found.lastModified());
      return Optional.of(new Head(entry, found.eTag()));
    } catch (S3Exception e) {
      if (e.statusCode() == NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public byte[] read(StoredFile file, @Nullable String version, LocalFile.Range range) {
    return call("read", file.path(), new S3Download(file, version, range)::run);
  }

  private <T> T call(String verb, String path, BiFunction<S3Client, S3Path, T> request) {
    try {
      return request.apply(
          clients.computeIfAbsent(settingsFor.apply(path), S3Clients::create), S3Path.parse(path));
    } catch (SdkException | UncheckedIOException e) {
      throw ErrorCode.STORAGE.error("Cannot %s \"%s\": %s", verb, path, reason(e));
    }
  }

  private static String reason(RuntimeException failure) {
    if (failure instanceof AwsServiceException e) {
      // A store's own message may quote the key that signed the request.
      String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
      String server = e instanceof S3Exception ? "the store" : "the token service";
      String answer = server + " answered " + e.statusCode() + (code == null ? "" : " " + code);
      boolean refused = e.statusCode() == 403 || e.statusCode() == 400;
      return answer
          + (refused ? ". Check the keys, region and permissions of the s3 secret." : ".");
    }
    String reason = String.valueOf(failure.getMessage());
    return reason.contains("Unable to load credentials")
        ? "no credentials were found. Use CREATE SECRET (TYPE s3, ...), or set up the"
            + " AWS SDK's default chain."
        : reason;
  }
}
