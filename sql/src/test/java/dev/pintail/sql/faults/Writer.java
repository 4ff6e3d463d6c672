package dev.pintail.sql.faults;

import java.util.List;

/** Something that runs SQL on a lake. */
interface Writer {
  /** Stops at the first failure, rolls back, and throws it as a {@code LakeException}. */
  void run(List<String> statements);

  default void run(String... statements) {
    run(List.of(statements));
  }
}
