package dev.pintail.sql.faults;

import java.util.List;

/** Statements that succeed or fail together, and what the lake holds if they succeed. */
record Step(List<String> statements, Contents after, Effect effect) {
  /** What success does to the list of snapshots. */
  enum Effect {
    ADDS_ONE,
    NONE,
    LEAVES_ONLY_THE_NEWEST,
    /** Several commits, none of which changes a row. A failure may leave some of them. */
    ANY
  }

  static Step commit(String sql, Contents after) {
    return new Step(List.of(sql), after, Effect.ADDS_ONE);
  }
}
