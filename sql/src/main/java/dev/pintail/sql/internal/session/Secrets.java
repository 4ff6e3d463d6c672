package dev.pintail.sql.internal.session;

import dev.pintail.model.Names;
import dev.pintail.storage.ObjectStore;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The secrets of a database. They are kept in memory only. */
public final class Secrets {
  private final Map<String, Secret> byName = new ConcurrentHashMap<>();

  /** The options of a secret, for a connection. */
  Optional<Map<String, String>> options(String name, String type) {
    Secret secret = byName.get(Names.fold(name));
    if (secret == null || !secret.type().equals(type)) {
      return Optional.empty();
    }
    Map<String, String> options = new LinkedHashMap<>(secret.options());
    options.remove("provider");
    return Optional.of(options);
  }

  public List<Secret> all() {
    return byName.values().stream().sorted(Comparator.comparing(Secret::name)).toList();
  }

  /** False if the name is taken and {@code replace} is not set. */
  public boolean add(Secret secret, boolean replace) {
    // A malformed secret is refused now, or it would fail every later request.
    ObjectStore.Provider store = ObjectStore.Provider.of(secret.type() + "://").orElse(null);
    if (store != null) {
      store.check(secret.options());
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

  /** A store that uses these secrets, as they are at each request. */
  ObjectStore open(ObjectStore.Provider provider) {
    return provider.open(path -> optionsFor(provider.schemes().get(0), path));
  }

  /**
   * From the secret with the longest scope that the path starts with. A secret without a scope is
   * for all paths.
   */
  private Map<String, String> optionsFor(String type, String path) {
    return all().stream()
        .filter(secret -> secret.type().equals(type) && matchLength(secret, path) >= 0)
        .max(Comparator.comparingInt(secret -> matchLength(secret, path)))
        .map(Secret::options)
        .orElse(Map.of());
  }

  private static int matchLength(Secret secret, String path) {
    Stream<String> scopes = secret.scopes().isEmpty() ? Stream.of("") : secret.scopes().stream();
    return scopes.filter(path::startsWith).mapToInt(String::length).max().orElse(-1);
  }
}
