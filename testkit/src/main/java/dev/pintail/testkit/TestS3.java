package dev.pintail.testkit;

import java.net.URI;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.gaul.s3proxy.BlobStores;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.jspecify.annotations.Nullable;

/** A real S3 server on loopback, which checks signatures and keeps its objects in memory. */
public final class TestS3 {
  public static final String KEY_ID = "test-key-id";
  public static final String SECRET = "test-secret-key";
  public static final String REGION = "us-east-1";

  private static @Nullable TestS3 shared;

  private final BlobStore store = BlobStores.create("transient", new Properties());
  private final S3Proxy server =
      S3Proxy.builder()
          .blobStore(store)
          .endpoint(URI.create("http://127.0.0.1:0"))
          .awsAuthentication(AuthenticationType.AWS_V4, KEY_ID, SECRET)
          .build();
  private final AtomicInteger buckets = new AtomicInteger();

  private TestS3() {
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException("The S3 server did not start", e);
    }
  }

  /** The server that all tests of this JVM share. It runs until {@code System.exit}. */
  public static synchronized TestS3 shared() {
    if (shared == null) {
      shared = new TestS3();
    }
    return shared;
  }

  public int port() {
    return server.getPort();
  }

  /** Creates an empty bucket, and returns its path: {@code s3://name/}. */
  public String newBucket() {
    return createBucket("bucket-" + buckets.incrementAndGet());
  }

  public String createBucket(String name) {
    store.createContainer(name);
    return "s3://" + name + "/";
  }

  /**
   * The statement that gives a session access to the server, or to a proxy of it on another port.
   */
  public static String createSecretSql(int port) {
    return "CREATE OR REPLACE SECRET (TYPE s3, KEY_ID '%s', SECRET '%s', REGION '%s', ENDPOINT '127.0.0.1:%s', URL_STYLE 'path', USE_SSL false)"
        .formatted(KEY_ID, SECRET, REGION, port);
  }
}
