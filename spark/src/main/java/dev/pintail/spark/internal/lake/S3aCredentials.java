package dev.pintail.spark.internal.lake;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.s3.S3Options.Role;
import dev.pintail.s3.S3Options.Source;
import dev.pintail.spark.internal.lake.S3aConfiguration.Setting;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Who S3A would sign a bucket's requests as. */
record S3aCredentials(List<Source> sources, @Nullable Role role) {
  /** The keys if there are any, and else the AWS SDK's usual sources. */
  static final S3aCredentials USUAL = new S3aCredentials(List.of(), null);

  private static final String ASSUMED_ROLE = "AssumedRoleCredentialProvider";
  private static final List<Source> MACHINE = List.of(Source.CONTAINER, Source.INSTANCE);

  /** The names that Hadoop and both versions of the AWS SDK give their providers. */
  private static final Map<String, List<Source>> PROVIDERS =
      Map.ofEntries(
          entry("SimpleAWSCredentialsProvider", List.of(Source.KEYS)),
          entry("TemporaryAWSCredentialsProvider", List.of(Source.KEYS_WITH_TOKEN)),
          entry("AnonymousAWSCredentialsProvider", List.of(Source.ANONYMOUS)),
          entry("AnonymousAWSCredentials", List.of(Source.ANONYMOUS)),
          entry("AnonymousCredentialsProvider", List.of(Source.ANONYMOUS)),
          entry("EnvironmentVariableCredentialsProvider", List.of(Source.ENVIRONMENT)),
          entry("SystemPropertyCredentialsProvider", List.of(Source.SYSTEM_PROPERTIES)),
          entry("SystemPropertiesCredentialsProvider", List.of(Source.SYSTEM_PROPERTIES)),
          entry("ProfileCredentialsProvider", List.of(Source.PROFILE)),
          entry("WebIdentityTokenFileCredentialsProvider", List.of(Source.WEB_IDENTITY)),
          entry("WebIdentityTokenCredentialsProvider", List.of(Source.WEB_IDENTITY)),
          entry("ContainerCredentialsProvider", List.of(Source.CONTAINER)),
          entry("InstanceProfileCredentialsProvider", List.of(Source.INSTANCE)),
          entry("IAMInstanceCredentialsProvider", MACHINE),
          entry("EC2ContainerCredentialsProviderWrapper", MACHINE),
          entry("DefaultCredentialsProvider", List.of(Source.DEFAULT_CHAIN)),
          entry("DefaultAWSCredentialsProviderChain", List.of(Source.DEFAULT_CHAIN)));

  /** Split, or the relocation of the SDK in our jar would rewrite it. */
  private static final List<List<String>> VENDORS =
      List.of(
          List.of("org", "apache", "hadoop"),
          List.of("com", "amazonaws", "auth"),
          List.of("software", "amazon", "awssdk"));

  static S3aCredentials of(S3aBucket bucket) {
    bucket
        .configuration()
        .unreadableStore(bucket.name())
        .ifPresent(
            key -> {
              throw new LakeException(
                  ErrorCode.STORAGE,
                  "Cannot open the credential store that %s names.".formatted(key));
            });
    for (String name : List.of("delegation.token.binding", "aws.credentials.provider.mapping")) {
      bucket
          .find(name)
          .ifPresent(
              setting -> {
                throw bucket.unsupported(setting, "a plug-in that gives credentials");
              });
    }
    Setting providers = bucket.find("aws.credentials.provider").orElse(null);
    if (providers == null) {
      return USUAL;
    }
    if (!names(providers).toList().equals(List.of(ASSUMED_ROLE))) {
      return new S3aCredentials(sources(bucket, providers), null);
    }
    return new S3aCredentials(
        bucket
            .find("assumed.role.credentials.provider")
            .map(own -> sources(bucket, own))
            .orElse(List.of(Source.KEYS)),
        role(bucket, providers));
  }

  private static Role role(S3aBucket bucket, Setting providers) {
    return new Role(
        bucket
            .find("assumed.role.arn")
            .orElseThrow(() -> S3aBucket.invalid(providers, "given with fs.s3a.assumed.role.arn"))
            .value(),
        requireNonNullElse(bucket.text("assumed.role.session.name"), "pintail"),
        bucket
            .find("assumed.role.session.duration")
            .map(S3aCredentials::duration)
            .orElse(Duration.ofMinutes(30)),
        bucket.text("assumed.role.external.id"),
        bucket.text("assumed.role.policy"),
        bucket.text("assumed.role.sts.endpoint"),
        bucket.text("assumed.role.sts.endpoint.region"));
  }

  private static Duration duration(Setting setting) {
    try {
      return Duration.ofSeconds(
          new Configuration(false)
              .getTimeDurationHelper(setting.key(), setting.value(), TimeUnit.SECONDS));
    } catch (NumberFormatException e) {
      throw S3aBucket.invalid(setting, "a duration such as 30m");
    }
  }

  private static List<Source> sources(S3aBucket bucket, Setting providers) {
    return names(providers)
        .flatMap(
            name -> {
              List<Source> known = PROVIDERS.get(name);
              if (known == null) {
                throw bucket.unsupported(
                    providers,
                    name.equals(ASSUMED_ROLE)
                        ? "an assumed role among other credential providers"
                        : "a credential provider other than the usual ones of Hadoop and AWS");
              }
              return known.stream();
            })
        .toList();
  }

  /** A class of Hadoop's or AWS's loses its package. */
  private static Stream<String> names(Setting providers) {
    return Arrays.stream(providers.value().split(",", -1))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .map(
            name ->
                VENDORS.stream().anyMatch(vendor -> name.startsWith(String.join(".", vendor) + "."))
                    ? name.substring(name.lastIndexOf('.') + 1)
                    : name);
  }
}
