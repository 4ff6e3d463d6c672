package dev.pintail.cli.internal.boot;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Loads the jar so that DuckDB takes its native library from {@link LibraryCache}. DuckDB's driver
 * unpacks the library on every start if it can see it in the jar, which takes 0.4 s. If it cannot,
 * it asks its class loader.
 */
public final class CachedLibraryLoader extends URLClassLoader {
  private static final String RESOURCE_PREFIX = "libduckdb_java.so_";

  static {
    registerAsParallelCapable();
  }

  private final Path library;

  private CachedLibraryLoader(URL jar, Path library) {
    super(new URL[] {jar}, getPlatformClassLoader());
    this.library = library;
  }

  /** Gives the ordinary loader back when there is no single jar, or no usable cache. */
  public static ClassLoader orElse(ClassLoader ordinary) {
    URL packed = ordinary.getResource(RESOURCE_PREFIX.concat(platform()));
    try {
      if (packed != null
          && packed.openConnection() instanceof JarURLConnection entry
          && entry.getJarFile().getEntry("dev/pintail/cli/internal/Cli.class") != null) {
        LibraryCache cache = new LibraryCache(UserDirectories.cache());
        Path library = cache.unpack(entry.getJarFile(), entry.getJarEntry());
        return new CachedLibraryLoader(entry.getJarFileURL(), library);
      }
      return ordinary;
    } catch (IOException | InvalidPathException | UnsupportedOperationException noCache) {
      return ordinary;
    }
  }

  /**
   * If DuckDB's driver finds the flight recorder, it spends 70 ms on an event that we never enable.
   */
  @Override
  public Class<?> loadClass(String name) throws ClassNotFoundException {
    if (name.equals("jdk.jfr.FlightRecorder")) {
      throw new ClassNotFoundException(name);
    }
    return super.loadClass(name);
  }

  @Override
  public @Nullable URL findResource(String name) {
    return name.startsWith(RESOURCE_PREFIX) ? null : super.findResource(name);
  }

  @Override
  protected @Nullable String findLibrary(String name) {
    return name.equals("duckdb_java") ? library.toString() : null;
  }

  /** In DuckDB's spelling. */
  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor =
        System.getProperty("os.arch").replace("x86_64", "amd64").replace("aarch64", "arm64");
    return String.join("_", system.startsWith("mac") ? "macos" : system, processor);
  }
}
