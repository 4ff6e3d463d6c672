package dev.pintail.sql.internal.session;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.s3.S3Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The secrets of a database. They are kept in memory only. */
public final class Secrets {
  private final Map<String, Secret> byName = new ConcurrentHashMap<>();

  public Optional<Secret> find(String name, String type) {
    return Optional.ofNullable(byName.get(Names.fold(name)))
        .filter(secret -> secret.type().equals(type));
  }

  public List<Secret> all() {
    return byName.values().stream().sorted(Comparator.comparing(Secret::name)).toList();
  }

  /** False if the name is taken and {@code replace} is not set. */
  public boolean add(Secret secret, boolean replace) {
    if (secret.type().equals("s3")) {
      // A malformed secret is refused now, or it would fail every later request.
      toS3Settings(secret.options());
      secret.scopes();
    }
    if (replace) {
      byName.put(Names.fold(secret.name()), secret);
    }
    return replace || byName.putIfAbsent(Names.fold(secret.name()), secret) == null;
  }

  public boolean remove(String name) {
    return byName.remove(Names.fold(name)) != null;
  }

  /**
   * From the s3 secret with the longest scope that the path starts with. A secret without a scope
   * is for all paths.
   */
  S3Settings s3Settings(String path) {
    return all().stream()
        .filter(secret -> secret.type().equals("s3") && matchLength(secret, path) >= 0)
        .max(Comparator.comparingInt(secret -> matchLength(secret, path)))
        .map(secret -> toS3Settings(secret.options()))
        .orElse(S3Settings.DEFAULT);
  }

  private static int matchLength(Secret secret, String path) {
    return secret.scopes().isEmpty()
        ? 0
        : secret.scopes().stream()
            .filter(path::startsWith)
            .mapToInt(String::length)
            .max()
            .orElse(-1);
  }

  private static S3Settings toS3Settings(Map<String, String> options) {
    UnaryOperator<@Nullable String> option =
        name ->
            Optional.ofNullable(options.get(name)).filter(value -> !value.isEmpty()).orElse(null);
    String style = Names.fold(options.getOrDefault("url_style", "vhost"));
    String ssl = Names.fold(options.getOrDefault("use_ssl", "true"));
    if (!List.of("path", "vhost", "").contains(style)
        || !List.of("true", "false", "1", "0").contains(ssl)) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "URL_STYLE must be 'path' or 'vhost', and USE_SSL true or false.");
    }
    return new S3Settings(
        option.apply("key_id"),
        option.apply("secret"),
        option.apply("session_token"),
        option.apply("region"),
        option.apply("endpoint"),
        style.equals("path"),
        ssl.equals("true") || ssl.equals("1"));
  }
}
