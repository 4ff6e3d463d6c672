package dev.pintail.sql.internal.session;

import dev.pintail.model.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What SET GLOBAL has given all sessions of a database, and whether a user has locked it. */
public final class SharedSettings {
  private volatile Map<String, String> values = Map.of();
  private volatile boolean locked;
  private volatile Set<String> exempt = Set.of();

  /** The same object, until a value changes. */
  public Map<String, String> values() {
    return values;
  }

  /** Null restores the default. */
  public synchronized void set(String name, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.compute(name, (unused, old) -> value);
    values = Map.copyOf(changed);
  }

  public void lock() {
    locked = true;
  }

  /** Names the settings that can change in spite of a lock. */
  public void exempt(Set<String> names) {
    exempt = names;
  }

  public void requireUnlocked(String name) {
    if (locked && !exempt.contains(name)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot change the setting \"%s\": the configuration has been locked.", name);
    }
  }
}
