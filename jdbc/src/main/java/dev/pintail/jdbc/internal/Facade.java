package dev.pintail.jdbc.internal;

import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/**
 * One of JDBC's huge interfaces, of which a class spells out only the methods that matter. The
 * build generates the others, as the {@code Partial} interfaces that extend this one.
 */
public interface Facade extends Wrapper {
  /** Answers a call for which the class has no method. */
  default @Nullable Object otherwise(String method, @Nullable Object[] arguments)
      throws SQLException {
    throw SqlErrors.unsupported("the method " + method + " here");
  }

  default void requireOpen() throws SQLException {}

  /** The object that applications see. */
  default Object jdbc() {
    return this;
  }

  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    return unwrap(jdbc(), type);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type.isInstance(jdbc());
  }

  static <T> T unwrap(Object wrapper, Class<T> type) throws SQLException {
    if (!type.isInstance(wrapper)) {
      throw SqlErrors.invalidArgument("This object does not wrap a " + type.getName() + ".");
    }
    return type.cast(wrapper);
  }
}
