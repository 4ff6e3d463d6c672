package dev.pintail.engine.internal.duckdb;

import com.sun.jna.Callback;
import com.sun.jna.CallbackThreadInitializer;
import com.sun.jna.Function;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.slf4j.LoggerFactory;

/**
 * An initializer for a scalar function, which does nothing. DuckDB calls it on each thread that
 * runs the function, through JNA, which attaches that thread to the JVM for life.
 */
final class AttachingInitializer {
  private static final int RTLD_LAZY = 1;
  private static final int RTLD_NOLOAD = 4;
  private static final Path MAPPED_FILES = Path.of("/proc/self/maps");

  /** DuckDB holds a bare pointer to this, so it must never be collected. */
  private static final Initializer NOTHING = info -> {};

  private static final Optional<Function> SET_INITIALIZER = findSetter();

  /** DuckDB's {@code duckdb_scalar_function_init_t}. */
  interface Initializer extends Callback {
    void invoke(Pointer info);
  }

  private AttachingInitializer() {}

  /** False where this cannot be done, which is anywhere but on Linux. */
  static boolean addTo(DuckDBScalarFunctionBuilder function) {
    SET_INITIALIZER.ifPresent(
        set -> set.invokeVoid(new Object[] {DriverInternals.handleOf(function), NOTHING}));
    return SET_INITIALIZER.isPresent();
  }

  private static Optional<Function> findSetter() {
    try {
      List<String> libraries =
          Files.readAllLines(MAPPED_FILES, StandardCharsets.ISO_8859_1).stream()
              .filter(line -> line.contains("libduckdb_java"))
              .map(line -> line.substring(line.indexOf('/')))
              .distinct()
              .toList();
      // Of two, either could be another version's.
      if (libraries.size() != 1) {
        return Optional.empty();
      }
      Native.setCallbackThreadInitializer(
          NOTHING,
          new CallbackThreadInitializer(/* daemon= */ true, /* detach= */ false, "pintail-engine"));
      return Optional.of(
          NativeLibrary.getInstance(
                  libraries.get(0), Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY | RTLD_NOLOAD))
              .getFunction("duckdb_scalar_function_set_init"));
    } catch (IOException | LinkageError e) {
      LoggerFactory.getLogger(AttachingInitializer.class)
          .debug("The engine's threads stay detached", e);
      return Optional.empty();
    }
  }
}
