package dev.pintail.engine.query;

import java.util.List;
import java.util.Optional;

/**
 * Lets a session go on with a new connection of the driver while a cursor reads from the old one.
 * Otherwise its next statement must wait until the rest of that result has been set aside.
 */
public interface Migration {
  /** For a session that may have anything on its connection. */
  Migration NEVER = transaction -> Optional.empty();

  /**
   * What a new connection must run, besides the settings, to be just like the old one. Empty if it
   * cannot be.
   *
   * @param transaction the SQL that has run in the engine's transaction, if that is to go on
   */
  Optional<List<String>> statements(List<String> transaction);
}
