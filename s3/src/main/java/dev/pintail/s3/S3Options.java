package dev.pintail.s3;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a site may ask of S3 requests beyond an address and keys.
 *
 * @param credentials where to look for them, in order; if empty, in the settings' keys or else the
 *     AWS SDK's default chain
 * @param role assumed with those credentials
 * @param objectHeaders for each new object, such as its ACL
 */
public record S3Options(
    List<Source> credentials,
    @Nullable Role role,
    @Nullable S3Encryption encryption,
    Map<String, String> objectHeaders,
    boolean requesterPays,
    boolean fips,
    @Nullable Proxy proxy)
    implements Serializable {
  public static final S3Options NONE =
      new S3Options(List.of(), null, null, Map.of(), false, false, null);

  /** A place that may have credentials. */
  public enum Source {
    KEYS,
    KEYS_WITH_TOKEN,
    ENVIRONMENT,
    SYSTEM_PROPERTIES,
    PROFILE,
    WEB_IDENTITY,
    CONTAINER,
    INSTANCE,
    DEFAULT_CHAIN,
    ANONYMOUS
  }

  /** An IAM role, and the token service that grants it. */
  public record Role(
      String arn,
      String sessionName,
      Duration duration,
      @Nullable String externalId,
      @Nullable String policy,
      @Nullable String endpoint,
      @Nullable String region)
      implements Serializable {
    @Override
    public String toString() {
      return arn;
    }
  }

  /** An HTTP proxy. */
  public record Proxy(
      boolean secure, String host, int port, @Nullable String user, @Nullable String password)
      implements Serializable {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }
}
