package dev.pintail.testkit;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Serves S3 to tests that are not written in Java, as {@link PostgresMain} serves PostgreSQL. It
 * prints the port, the key id, the secret and the path of an empty bucket.
 */
public final class S3Main {
  private S3Main() {}

  public static void main(String[] args) throws IOException {
    TestS3 server = TestS3.shared();
    System.out.printf(
        "%s %s %s %s%n", server.port(), TestS3.KEY_ID, TestS3.SECRET, server.newBucket());
    System.out.flush();
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }
}
