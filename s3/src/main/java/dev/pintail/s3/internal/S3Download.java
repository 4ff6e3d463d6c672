package dev.pintail.s3.internal;

import dev.pintail.model.Cancellation;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.ObjectStore.Mismatch;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Fetches exactly one range of an object.
 *
 * @param version the entity tag that the object must have, if any
 */
record S3Download(StoredFile file, @Nullable String version, LocalFile.Range range) {
  private static final int NOT_FOUND = 404;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  byte[] run(S3Client client, S3Path path) {
    Cancellation.check();
    GetObjectRequest.Builder request =
        GetObjectRequest.builder().bucket(path.bucket()).key(path.key()).range("bytes=" + span());
    try {
      return client
          .getObject(request.ifMatch(version).build(), this::receive)
          .orElseThrow(() -> Mismatch.WRONG_SIZE.of(file));
    } catch (S3Exception e) {
      throw switch (e.statusCode()) {
        case NOT_FOUND -> Mismatch.MISSING.of(file);
        case PRECONDITION_FAILED -> Mismatch.REPLACED.of(file);
        case RANGE_NOT_SATISFIABLE -> Mismatch.WRONG_SIZE.of(file);
        default -> e;
      };
    }
  }

  /** Empty if the object has another size than the file. */
  private Optional<byte[]> receive(GetObjectResponse response, AbortableInputStream body) {
    String sent = response.contentRange();
    // A store or a proxy may ignore the range, and send all.
    boolean isWhole = sent == null;
    if (sent == null
        ? !Long.valueOf(file.size()).equals(response.contentLength())
        : !sent.endsWith("/" + file.size())) {
      body.abort();
      return Optional.empty();
    }
    if (sent != null && !sent.endsWith(" " + span() + "/" + file.size())) {
      body.abort();
      throw SdkClientException.create("the store sent other bytes than were asked for.");
    }
    try {
      byte[] bytes = new byte[Math.toIntExact(range.length())];
      body.skipNBytes(isWhole ? range.offset() : 0);
      new DataInputStream(body).readFully(bytes);
      if (isWhole && range.offset() + range.length() < file.size()) {
        body.abort();
      }
      return Optional.of(bytes);
    } catch (IOException cutShort) {
      throw RetryableException.create("The download was cut short", cutShort);
    }
  }

  private String span() {
    return range.offset() + "-" + (range.offset() + range.length() - 1);
  }
}
