package dev.pintail.engine.internal.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;

/**
 * Java objects that running queries refer to by number. The numbers are random, so one session
 * cannot guess another's.
 */
public final class Handles {
  private final Map<Long, Object> objects = new ConcurrentHashMap<>();

  /** Registers a function whose one argument is a handle. */
  static void registerTableFunction(
      Connection connection,
      String name,
      DuckDBTableFunction<?, ?, ?> function,
      boolean takesProjection)
      throws SQLException {
    try (var builder = DuckDBFunctions.tableFunction()) {
      if (takesProjection) {
        builder.withProjectionPushdown();
      }
      builder
          .withName(name)
          .withParameter(DuckDBColumnType.BIGINT)
          .withFunction(function)
          .register(connection);
    }
  }

  public long add(Object object) {
    long handle;
    do {
      handle = ThreadLocalRandom.current().nextLong(1L << 32, Long.MAX_VALUE);
    } while (objects.putIfAbsent(handle, object) != null);
    return handle;
  }

  <T> T get(long handle, Class<T> type) {
    Object object = objects.get(handle);
    if (!type.isInstance(object)) {
      throw new IllegalArgumentException("This function is for Pintail's own use.");
    }
    return type.cast(object);
  }

  public void remove(long handle) {
    objects.remove(handle);
  }
}
