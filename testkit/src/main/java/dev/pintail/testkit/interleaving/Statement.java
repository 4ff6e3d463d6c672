package dev.pintail.testkit.interleaving;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One step of a transaction, which can be run on the lake and on any state of the model.
 *
 * @param read the filter under which it reads the table
 */
record Statement(
    Kind kind,
    String table,
    @Nullable Condition read,
    String text,
    Function<Statements, Answer> action) {
  enum Kind {
    SELECT,
    INSERT,
    /** Deletes, updates and upserts, even if they find no row. */
    CHANGE_ROWS,
    CREATE,
    ADD_COLUMN,
    SET_NOT_NULL,
    OTHER_ALTER,
    DROP,
    FLUSH,
    MERGE,
    REWRITE;

    boolean alters() {
      return this == ADD_COLUMN || this == SET_NOT_NULL || this == OTHER_ALTER;
    }

    boolean defines() {
      return alters() || this == CREATE || this == DROP;
    }

    boolean moves() {
      return this == FLUSH || this == MERGE || this == REWRITE;
    }
  }

  static Statement defining(Kind kind, String table, String text, Consumer<Statements> action) {
    return new Statement(
        kind,
        table,
        kind == Kind.SET_NOT_NULL ? Condition.NO_VALUE : null,
        text,
        target -> {
          action.accept(target);
          return Answer.NONE;
        });
  }

  @Override
  public String toString() {
    return table + ": " + text;
  }
}
