package dev.pintail.s3;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.s3.internal.S3Path;
import dev.pintail.s3.internal.S3Store;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.ObjectStore;
import dev.pintail.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Adds S3 to the core's storage, which finds this class by itself. */
public final class S3 implements ObjectStore.Provider {
  /** The standard storage, for a program that gives the settings of each S3 path itself. */
  public static Storage storage(Function<String, S3Settings> settings, CacheSettings cache) {
    return Storage.standard(
        cache,
        provider ->
            provider instanceof S3 ? new S3Store(settings) : provider.open(path -> Map.of()));
  }

  @Override
  public List<String> schemes() {
    return List.of("s3", "s3a", "s3n");
  }

  @Override
  public String identity(String path) {
    return S3Path.parse(path).toString();
  }

  @Override
  public void check(Map<String, String> secret) {
    settingsOf(secret);
  }

  @Override
  public ObjectStore open(Function<String, Map<String, String>> secrets) {
    return new S3Store(secrets.andThen(S3::settingsOf));
  }

  private static S3Settings settingsOf(Map<String, String> secret) {
    String style = Names.fold(secret.getOrDefault("url_style", "vhost"));
    String ssl = Names.fold(secret.getOrDefault("use_ssl", "true"));
    if (!List.of("path", "vhost", "").contains(style)
        || !List.of("true", "false", "1", "0").contains(ssl)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "URL_STYLE must be 'path' or 'vhost', and USE_SSL true or false.");
    }
    Map<String, String> given = new HashMap<>(secret);
    given.values().removeIf(String::isEmpty);
    return new S3Settings(
        given.get("key_id"),
        given.get("secret"),
        given.get("session_token"),
        given.get("region"),
        given.get("endpoint"),
        style.equals("path"),
        ssl.equals("true") || ssl.equals("1"),
        S3Options.NONE);
  }
}
