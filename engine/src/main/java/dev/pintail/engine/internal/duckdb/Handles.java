package dev.pintail.engine.internal.duckdb;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Java objects that running queries refer to by number. The numbers are random, so one session
 * cannot guess another's.
 */
public final class Handles {
  private final Map<Long, Object> objects = new ConcurrentHashMap<>();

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
