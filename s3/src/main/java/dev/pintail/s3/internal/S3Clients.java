package dev.pintail.s3.internal;

import dev.pintail.s3.S3Options;
import dev.pintail.s3.S3Settings;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Builds clients of the AWS SDK. */
final class S3Clients {
  static final int MAX_ATTEMPTS = 8;

  /** The bytes changed on their way to the store. */
  private static final Set<String> GARBLED = Set.of("BadDigest", "XAmzContentSHA256Mismatch");

  private S3Clients() {}

  static S3Client create(S3Settings settings) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(http(settings))
            .overrideConfiguration(
                configuration ->
                    configuration
                        .addExecutionInterceptor(new S3Headers(settings.options()))
                        .retryStrategy(
                            AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(MAX_ATTEMPTS)
                                .circuitBreakerEnabled(false)
                                .retryOnException(S3Clients::wasGarbled)
                                .build()))
            .region(region(settings.region()))
            .credentialsProvider(S3Credentials.of(settings))
            .forcePathStyle(settings.pathStyle())
            // Many compatible stores know only MD5.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .addPlugin(LegacyMd5Plugin.create());
    if (settings.options().fips()) {
      builder.fipsEnabled(true);
    }
    String endpoint = settings.endpoint();
    if (endpoint == null) {
      builder.crossRegionAccessEnabled(true);
    } else {
      builder.endpointOverride(address(endpoint, settings.useSsl()));
    }
    return builder.build();
  }

  static Apache5HttpClient.Builder http(S3Settings settings) {
    Apache5HttpClient.Builder http =
        Apache5HttpClient.builder()
            .maxConnections(128)
            .connectionAcquisitionTimeout(Duration.ofMinutes(2));
    S3Options.Proxy proxy = settings.options().proxy();
    if (proxy != null) {
      http.proxyConfiguration(
          ProxyConfiguration.builder()
              .endpoint(address(proxy.host() + ":" + proxy.port(), proxy.secure()))
              .username(proxy.user())
              .password(proxy.password())
              .useSystemPropertyValues(false)
              .useEnvironmentVariableValues(false)
              .build());
    }
    return http;
  }

  static URI address(String endpoint, boolean secure) {
    return URI.create(
        endpoint.contains("://") ? endpoint : (secure ? "https://" : "http://") + endpoint);
  }

  static Region region(@Nullable String name) {
    return name != null ? Region.of(name) : configuredRegion();
  }

  private static boolean wasGarbled(Throwable failure) {
    return failure instanceof S3Exception answer
        && answer.awsErrorDetails() != null
        && GARBLED.contains(String.valueOf(answer.awsErrorDetails().errorCode()));
  }

  /** AWS redirects us to a bucket's region, so any will do if none is set. */
  private static Region configuredRegion() {
    try {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
          .getRegion();
    } catch (SdkException noneIsSet) {
      return Region.US_EAST_1;
    }
  }
}
