package dev.pintail.storage;

import dev.pintail.model.value.Quantities;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where the parts of remote files are kept between queries. Processes of one user may share a
 * directory.
 *
 * @param capacity in bytes
 */
public record CacheSettings(Path directory, long capacity) {
  /**
   * From the system properties {@code pintail.cache.dir} and {@code pintail.cache.size}, or else
   * the variables PINTAIL_CACHE_DIR and PINTAIL_CACHE_SIZE.
   */
  public static CacheSettings fromEnvironment() {
    Path caches =
        Path.of(setting("", "XDG_CACHE_HOME").orElse(System.getProperty("user.home") + "/.cache"));
    return new CacheSettings(
        setting("pintail.cache.dir", "PINTAIL_CACHE_DIR")
            .map(Path::of)
            .orElse(caches.resolve("pintail/files")),
        Quantities.bytes(setting("pintail.cache.size", "PINTAIL_CACHE_SIZE").orElse("10GB")));
  }

  private static Optional<String> setting(String property, String variable) {
    return Optional.ofNullable(property.isEmpty() ? null : System.getProperty(property))
        .or(() -> Optional.ofNullable(System.getenv(variable)))
        .filter(value -> !value.isBlank());
  }
}
