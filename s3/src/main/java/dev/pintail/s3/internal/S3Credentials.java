package dev.pintail.s3.internal;

import dev.pintail.s3.S3Options;
import dev.pintail.s3.S3Options.Source;
import dev.pintail.s3.S3Settings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Decides who signs the requests. */
final class S3Credentials {
  private S3Credentials() {}

  static AwsCredentialsProvider of(S3Settings settings) {
    List<Source> sources = settings.options().credentials();
    if (sources.isEmpty()) {
      sources =
          settings.keyId() == null
              ? List.of(Source.DEFAULT_CHAIN)
              : List.of(Source.KEYS_WITH_TOKEN, Source.KEYS);
    }
    List<AwsCredentialsProvider> providers =
        sources.stream().flatMap(source -> Stream.ofNullable(provider(source, settings))).toList();
    if (providers.isEmpty()) {
      throw SdkClientException.create(
          "the keys that the credential provider asks for are not set.");
    }
    AwsCredentialsProvider own =
        providers.size() == 1
            ? providers.get(0)
            : AwsCredentialsProviderChain.builder().credentialsProviders(providers).build();
    S3Options.Role role = settings.options().role();
    return role == null ? own : assume(role, own, settings);
  }

  private static @Nullable AwsCredentialsProvider provider(Source source, S3Settings settings) {
    String keyId = settings.keyId();
    String token = settings.sessionToken();
    String secret = settings.secret();
    return switch (source) {
      case KEYS ->
          keyId == null
              ? null
              : StaticCredentialsProvider.create(AwsBasicCredentials.create(keyId, secret));
      case KEYS_WITH_TOKEN ->
          keyId == null || token == null
              ? null
              : StaticCredentialsProvider.create(
                  AwsSessionCredentials.create(keyId, secret, token));
      case ENVIRONMENT -> EnvironmentVariableCredentialsProvider.create();
      case SYSTEM_PROPERTIES -> SystemPropertyCredentialsProvider.create();
      case PROFILE -> ProfileCredentialsProvider.create();
      case WEB_IDENTITY -> WebIdentityTokenFileCredentialsProvider.create();
      case CONTAINER -> ContainerCredentialsProvider.builder().build();
      case INSTANCE -> InstanceProfileCredentialsProvider.builder().build();
      case DEFAULT_CHAIN -> DefaultCredentialsProvider.builder().build();
      case ANONYMOUS -> AnonymousCredentialsProvider.create();
    };
  }

  private static AwsCredentialsProvider assume(
      S3Options.Role role, AwsCredentialsProvider own, S3Settings settings) {
    StsClientBuilder tokenService =
        StsClient.builder()
            .httpClientBuilder(S3Clients.http(settings))
            .credentialsProvider(own)
            .region(S3Clients.region(role.region() != null ? role.region() : settings.region()));
    if (role.endpoint() != null) {
      tokenService.endpointOverride(S3Clients.address(role.endpoint(), true));
    } else if (settings.options().fips()) {
      tokenService.fipsEnabled(true);
    }
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(tokenService.build())
        .refreshRequest(
            request ->
                request
                    .roleArn(role.arn())
                    .roleSessionName(role.sessionName())
                    .durationSeconds(Math.toIntExact(role.duration().toSeconds()))
                    .externalId(role.externalId())
                    .policy(role.policy()))
        .build();
  }
}
