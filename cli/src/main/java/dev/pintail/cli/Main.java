package dev.pintail.cli;

import dev.pintail.cli.internal.boot.CachedLibraryLoader;
import java.lang.reflect.InvocationTargetException;

/** The entry point of the jar. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Throwable {
    ClassLoader loader = CachedLibraryLoader.orElse(Main.class.getClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    try {
      loader
          .loadClass("dev.pintail.cli.internal.Cli")
          .getMethod("main", String[].class)
          .invoke(null, (Object) args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
