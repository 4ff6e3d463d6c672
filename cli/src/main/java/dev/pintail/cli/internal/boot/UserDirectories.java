package dev.pintail.cli.internal.boot;

import java.nio.file.Path;

/** Where Pintail keeps files for the user, by the XDG convention. */
public final class UserDirectories {
  private UserDirectories() {}

  static Path cache() {
    return directory("XDG_CACHE_HOME", ".cache");
  }

  public static Path state() {
    return directory("XDG_STATE_HOME", ".local/state");
  }

  private static Path directory(String variable, String underHome) {
    String chosen = System.getenv(variable);
    if (chosen != null && Path.of(chosen).isAbsolute()) {
      return Path.of(chosen, "pintail");
    }
    String home = System.getenv("HOME");
    return Path.of(
        home == null || home.isEmpty() ? System.getProperty("user.home") : home,
        underHome,
        "pintail");
  }
}
