package dev.pintail.internal.storage;

import dev.pintail.storage.ObjectStore;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells by its scheme which kind of storage a path is in. */
public final class Schemes {
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://");

  /** A process has one class path. It is searched when the first remote path turns up. */
  private static final class Installed {
    static final List<ObjectStore.Provider> PROVIDERS =
        ServiceLoader.load(ObjectStore.Provider.class, ObjectStore.Provider.class.getClassLoader())
            .stream()
            .map(ServiceLoader.Provider::get)
            .toList();
  }

  private Schemes() {}

  /** Empty for a local path. */
  public static Optional<String> of(String path) {
    Matcher scheme = SCHEME.matcher(path);
    return scheme.lookingAt() && !scheme.group(1).equals("file")
        ? Optional.of(scheme.group(1))
        : Optional.empty();
  }

  public static Optional<ObjectStore.Provider> providerOf(String path) {
    String scheme = of(path).orElse(null);
    return scheme == null
        ? Optional.empty()
        : Installed.PROVIDERS.stream().filter(each -> each.schemes().contains(scheme)).findFirst();
  }
}
