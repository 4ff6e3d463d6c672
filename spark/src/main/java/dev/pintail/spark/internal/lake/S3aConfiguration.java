package dev.pintail.spark.internal.lake;

import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;

/**
 * The settings of Hadoop's S3 connector that someone has set, with the secrets of its credential
 * stores.
 *
 * @param unreadable the settings that name a credential store that could not be opened
 */
record S3aConfiguration(Map<String, String> values, Set<String> unreadable)
    implements Serializable {
  static final String PREFIX = "fs.s3a.";
  static final String STORE = "security.credential.provider.path";
  private static final String BUCKET_PREFIX = PREFIX + "bucket.";
  private static final String HADOOP_STORE = CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH;

  private static final Configuration DEFAULTS = new Configuration(false);

  static {
    DEFAULTS.addResource("core-default.xml");
  }

  /** A setting, under the name that it was given. */
  record Setting(String key, String value) {
    @Override
    public String toString() {
      return key;
    }
  }

  /** Without Hadoop's defaults. A session's settings come before the application's. */
  static Map<String, String> given(Configuration hadoop, Map<String, String> session) {
    Map<String, String> given = new HashMap<>();
    hadoop.getPropsWithPrefix(PREFIX).forEach((name, value) -> given.put(PREFIX + name, value));
    given.entrySet().removeIf(entry -> entry.getValue().equals(DEFAULTS.get(entry.getKey())));
    Optional.ofNullable(hadoop.get(HADOOP_STORE)).ifPresent(path -> given.put(HADOOP_STORE, path));
    session.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX) || key.equals(HADOOP_STORE)) {
            given.put(key, value);
          }
        });
    return given;
  }

  /** As in Hadoop, a stored secret comes before a setting, and a narrower store before a wider. */
  static S3aConfiguration withStoredSecrets(Map<String, String> given, Configuration hadoop) {
    S3aConfiguration all = new S3aConfiguration(new HashMap<>(given), new HashSet<>());
    Stream.concat(
            Stream.of(HADOOP_STORE, PREFIX + STORE),
            given.keySet().stream()
                .filter(key -> key.startsWith(BUCKET_PREFIX) && key.endsWith("." + STORE)))
        .filter(key -> !given.getOrDefault(key, "").isBlank())
        .forEach(key -> all.readStores(key, hadoop));
    return all;
  }

  /**
   * The bucket's own setting, or else the general one. An empty one stands for none.
   *
   * @param names the current name, and then former ones
   */
  Optional<Setting> find(String bucket, String... names) {
    String own = BUCKET_PREFIX + bucket + ".";
    return Stream.of(own, own + PREFIX, PREFIX)
        .flatMap(prefix -> Arrays.stream(names).map(prefix::concat))
        .filter(values::containsKey)
        .map(key -> new Setting(key, values.getOrDefault(key, "").strip()))
        // An empty value undoes a wider setting, but not one of its own scope under another name.
        .reduce((first, next) -> first.value.isEmpty() && isSameScope(first, next) ? next : first)
        .filter(setting -> !setting.value.isEmpty());
  }

  /** The setting of a store that may hold the bucket's secrets, and could not be opened. */
  Optional<String> unreadableStore(String bucket) {
    return Stream.of(BUCKET_PREFIX + bucket + "." + STORE, PREFIX + STORE, HADOOP_STORE)
        .filter(unreadable::contains)
        .findFirst();
  }

  /** Leaves out the values. */
  @Override
  public String toString() {
    return values.keySet().toString();
  }

  private static boolean isSameScope(Setting one, Setting other) {
    return one.key.startsWith(BUCKET_PREFIX) == other.key.startsWith(BUCKET_PREFIX);
  }

  private void readStores(String key, Configuration hadoop) {
    String scope =
        key.startsWith(BUCKET_PREFIX) ? key.substring(0, key.length() - STORE.length()) : PREFIX;
    Configuration stores = new Configuration(hadoop);
    stores.set(HADOOP_STORE, values.get(key));
    Map<String, String> secrets = new HashMap<>();
    try {
      for (CredentialProvider store : CredentialProviderFactory.getProviders(stores)) {
        for (String alias : store.getAliases()) {
          if (alias.startsWith(PREFIX)) {
            secrets.putIfAbsent(
                alias.startsWith(BUCKET_PREFIX) ? alias : scope + alias.substring(PREFIX.length()),
                new String(store.getCredentialEntry(alias).getCredential()));
          }
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      // A lake that is not in S3 has no need of it.
      unreadable.add(key);
    }
    values.putAll(secrets);
  }
}
