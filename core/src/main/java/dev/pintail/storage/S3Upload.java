package dev.pintail.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;

/** Uploads one file, in parts if it is large. The object appears whole or not at all. */
record S3Upload(S3Client client, S3Path target, Path file) {
  private static final long PART_BYTES = 16L << 20;
  private static final int MAX_PARTS = 10_000;
  private static final int PARALLEL_PARTS = 4;

  /** Returns the bytes uploaded. */
  long run() {
    long size = file.toFile().length();
    if (size <= PART_BYTES) {
      client.putObject(
          request -> request.bucket(target.bucket()).key(target.key()), RequestBody.fromFile(file));
      return size;
    }
    String uploadId =
        client
            .createMultipartUpload(request -> request.bucket(target.bucket()).key(target.key()))
            .uploadId();
    try {
      complete(uploadId, uploadParts(uploadId, size), size);
      return size;
    } catch (RuntimeException e) {
      try {
        client.abortMultipartUpload(
            request -> request.bucket(target.bucket()).key(target.key()).uploadId(uploadId));
      } catch (SdkException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private CompletedPart[] uploadParts(String uploadId, long size) {
    long partBytes = Math.max(PART_BYTES, size / MAX_PARTS + 1);
    CompletedPart[] parts = new CompletedPart[(int) ((size + partBytes - 1) / partBytes)];
    Parallel.forEach(
        IntStream.range(0, parts.length).boxed().toList(),
        PARALLEL_PARTS,
        index -> {
          long offset = index * partBytes;
          long length = Math.min(partBytes, size - offset);
          RequestBody body =
              RequestBody.fromContentProvider(
                  () -> streamFrom(offset, length), length, "application/octet-stream");
          String tag =
              client
                  .uploadPart(
                      request ->
                          request
                              .bucket(target.bucket())
                              .key(target.key())
                              .uploadId(uploadId)
                              .partNumber(index + 1),
                      body)
                  .eTag();
          parts[index] = CompletedPart.builder().partNumber(index + 1).eTag(tag).build();
        });
    return parts;
  }

  private void complete(String uploadId, CompletedPart[] parts, long size) {
    try {
      client.completeMultipartUpload(
          request ->
              request
                  .bucket(target.bucket())
                  .key(target.key())
                  .uploadId(uploadId)
                  .multipartUpload(upload -> upload.parts(parts)));
    } catch (NoSuchUploadException e) {
      // This is what a retry is told if only the reply to the first try was lost.
      if (client
              .headObject(request -> request.bucket(target.bucket()).key(target.key()))
              .contentLength()
          != size) {
        throw e;
      }
    }
  }

  private InputStream streamFrom(long offset, long length) {
    try (RandomAccessFile source = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[Math.toIntExact(length)];
      source.seek(offset);
      source.readFully(bytes);
      return new ByteArrayInputStream(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
