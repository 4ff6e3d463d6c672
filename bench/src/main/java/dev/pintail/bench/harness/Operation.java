package dev.pintail.bench.harness;

import java.sql.SQLException;

/**
 * Something to time again and again. Repetitions are numbered from 1, and only {@link #run} is
 * timed.
 */
public interface Operation extends AutoCloseable {
  default void before(long repetition) throws SQLException {}

  void run(long repetition) throws SQLException;

  default void after(long repetition) throws SQLException {}

  /** Checks what all the repetitions have left behind. */
  void verify(long repetitions) throws SQLException;

  @Override
  void close() throws SQLException;
}
