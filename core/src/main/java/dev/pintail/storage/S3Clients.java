package dev.pintail.storage;

import java.net.URI;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds clients of the AWS SDK. */
final class S3Clients {
  private static final int MAX_ATTEMPTS = 8;

  private S3Clients() {}

  static S3Client create(S3Settings settings) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(128)
                    .connectionAcquisitionTimeout(Duration.ofMinutes(2)))
            .overrideConfiguration(
                configuration ->
                    configuration.retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(MAX_ATTEMPTS)
                            .circuitBreakerEnabled(false)
                            .build()))
            .region(settings.region() != null ? Region.of(settings.region()) : configuredRegion())
            .forcePathStyle(settings.pathStyle())
            // Many compatible stores know only MD5.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .addPlugin(LegacyMd5Plugin.create());
    String endpoint = settings.endpoint();
    if (endpoint == null) {
      builder.crossRegionAccessEnabled(true);
    } else {
      builder.endpointOverride(
          URI.create(
              endpoint.contains("://")
                  ? endpoint
                  : (settings.useSsl() ? "https://" : "http://") + endpoint));
    }
    if (settings.keyId() != null) {
      builder.credentialsProvider(
          StaticCredentialsProvider.create(
              settings.sessionToken() == null
                  ? AwsBasicCredentials.create(settings.keyId(), settings.secret())
                  : AwsSessionCredentials.create(
                      settings.keyId(), settings.secret(), settings.sessionToken())));
    }
    return builder.build();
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
