package dev.pintail.engine;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How rows are merged into a table, as in SQL's MERGE. Each row gets the first clause that applies
 * to it. Expressions call the table {@code target}, and the rows that are merged {@code source}.
 *
 * <pre>{@code
 * Merge.on("species")
 *     .whenMatched(Expression.of("source.birds = 0")).delete()
 *     .whenMatched().update()
 *     .whenNotMatched().insert();
 * }</pre>
 *
 * @param key the columns in which matching rows are equal; empty if there is a condition instead
 * @param extraColumns those of the source that are not stored
 */
public record Merge(
    List<String> key,
    @Nullable Expression condition,
    List<Field> extraColumns,
    List<Clause> clauses) {
  /** Which rows a clause is about. */
  public enum Side {
    MATCHED,
    ONLY_IN_SOURCE,
    ONLY_IN_TARGET
  }

  /** What a clause does. */
  public enum Action {
    DELETE,
    UPDATE,
    INSERT,
    NOTHING,
    FAIL
  }

  /**
   * One WHEN clause.
   *
   * @param values by column; null for those of the source
   * @param message why it fails
   */
  public record Clause(
      Side side,
      @Nullable Expression condition,
      Action action,
      @Nullable Map<String, ?> values,
      @Nullable Expression message) {
    public Clause {
      if (side == Side.ONLY_IN_SOURCE && (action == Action.UPDATE || action == Action.DELETE)) {
        throw invalid("A MERGE can UPDATE or DELETE only rows of its target.");
      }
      values = values == null ? null : Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }
  }

  public Merge {
    key = List.copyOf(key);
    extraColumns = List.copyOf(extraColumns);
    clauses = List.copyOf(clauses);
    if (key.isEmpty() == (condition == null)) {
      throw invalid("A MERGE needs either the columns of a key or a condition.");
    }
    Set<Side> exhausted = EnumSet.noneOf(Side.class);
    for (Clause clause : clauses) {
      if (exhausted.contains(clause.side)) {
        throw invalid(
            "A WHEN clause follows one of its kind that has no condition, so it could never"
                + " apply.");
      }
      if (clause.condition == null) {
        exhausted.add(clause.side);
      }
    }
  }

  /** Updates the rows whose key the source has, and inserts the source's other rows. */
  public static Merge upsert(String... key) {
    return on(key).whenMatched().update().whenNotMatched().insert();
  }

  /** Matches rows that are equal in these columns. As in SQL, a NULL matches nothing. */
  public static Merge on(String... key) {
    return new Merge(List.of(key), null, List.of(), List.of());
  }

  public static Merge on(Expression condition) {
    return new Merge(List.of(), condition, List.of(), List.of());
  }

  /** Lets the source have a column that is only for expressions, such as a mark for deletes. */
  public Merge withExtraColumn(String name, Type type) {
    return new Merge(key, condition, plus(extraColumns, new Field(name, type)), clauses);
  }

  public When whenMatched() {
    return whenMatched(null);
  }

  public When whenMatched(@Nullable Expression test) {
    return new When(Side.MATCHED, test);
  }

  /** For the source's rows that match none of the table's. */
  public When whenNotMatched() {
    return whenNotMatched(null);
  }

  public When whenNotMatched(@Nullable Expression test) {
    return new When(Side.ONLY_IN_SOURCE, test);
  }

  /** For the table's rows that match none of the source's. */
  public When whenNotMatchedBySource() {
    return whenNotMatchedBySource(null);
  }

  public When whenNotMatchedBySource(@Nullable Expression test) {
    return new When(Side.ONLY_IN_TARGET, test);
  }

  /** A clause that still needs its action. */
  public final class When {
    private final Side side;
    private final @Nullable Expression test;

    private When(Side side, @Nullable Expression test) {
      this.side = side;
      this.test = test;
    }

    /** Sets the columns that the source has. */
    public Merge update() {
      return then(Action.UPDATE, null, null);
    }

    /** Sets each column to a value or an {@link Expression}. */
    public Merge update(Map<String, ?> values) {
      return then(Action.UPDATE, values, null);
    }

    /** Inserts the source's row, with defaults in the columns that it lacks. */
    public Merge insert() {
      return then(Action.INSERT, null, null);
    }

    /** Inserts a row with these values or expressions, and defaults in the other columns. */
    public Merge insert(Map<String, ?> values) {
      return then(Action.INSERT, values, null);
    }

    public Merge delete() {
      return then(Action.DELETE, null, null);
    }

    public Merge doNothing() {
      return then(Action.NOTHING, null, null);
    }

    /** Fails the whole merge, with the expression's text. */
    public Merge fail(Expression message) {
      return then(Action.FAIL, null, message);
    }

    private Merge then(
        Action action, @Nullable Map<String, ?> values, @Nullable Expression message) {
      return new Merge(
          key,
          condition,
          extraColumns,
          plus(clauses, new Clause(side, test, action, values, message)));
    }
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private static LakeException invalid(String message) {
    return ErrorCode.INVALID_STATEMENT.error(message);
  }
}
