package dev.pintail.testkit.history;

import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A statement and what it does to the model. The effect can be applied to a state other than the
 * one that the statement was made for, which is how a serial order is worked out.
 *
 * @param tables the ids of the tables that it touches
 */
record Step(Kind kind, String sql, Set<Integer> tables, UnaryOperator<LakeState> effect) {
  enum Kind {
    INSERT,
    /** UPDATE, DELETE and MERGE. */
    CHANGE_ROWS,
    ALTER,
    /** Takes or frees a table's name. */
    NAME,
    OPTION,
    MAINTENANCE
  }

  static Step on(Table table, Kind kind, String sql, UnaryOperator<Table> edit) {
    return new Step(kind, sql, Set.of(table.id()), state -> state.edit(table.id(), edit));
  }

  /** A step that must leave every row of every snapshot as it is. */
  static Step invisible(Kind kind, String sql) {
    return new Step(kind, sql, Set.of(), state -> state);
  }

  boolean countsRows() {
    return kind == Kind.INSERT || kind == Kind.CHANGE_ROWS;
  }
}
