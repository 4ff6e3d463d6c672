package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.Expression;
import dev.pintail.engine.Merge;
import dev.pintail.engine.Merge.Action;
import dev.pintail.engine.Merge.Clause;
import dev.pintail.engine.Merge.Side;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.Target;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A merge as one query for {@link RowChanges}: the union of the matched rows and of each side's
 * unmatched rows, each with the first action that applies to it. As in DuckDB, a clause for
 * unmatched rows sees only the columns of their side.
 *
 * @param source an item of FROM
 */
public record MergeQuery(ChangeQuery change, Merge merge, String source) {
  private static final String CHANGE = Scope.PREFIX + "change";
  private static final String MATCHES = Scope.PREFIX + "matches";
  private static final String SOURCE_ROW = Scope.PREFIX + "source_row";

  /** {@code rowNumber} tells the source's rows apart. */
  public String sql(@Nullable String rowNumber) {
    Map<Side, List<Clause>> sides = new EnumMap<>(Side.class);
    for (Clause clause : merge.clauses()) {
      sides.computeIfAbsent(clause.side(), unused -> new ArrayList<>()).add(clause);
    }
    if (sides.isEmpty()) {
      throw ErrorCode.INVALID_STATEMENT.error("A MERGE needs a WHEN clause.");
    }
    StringJoiner union = new StringJoiner(" UNION ALL ", "SELECT * FROM (", ")");
    if (rowNumber == null || sides.size() == 1) {
      sides.forEach((side, clauses) -> union.add(changes(side, clauses, join(side))));
      return union.toString();
    }
    // The condition is tested once: a row is unmatched if the join has not given it.
    String matches =
        everyRow(
            requireNonNullElse(
                sides.remove(Side.MATCHED),
                List.of(new Clause(Side.MATCHED, null, Action.NOTHING, null, null))),
            "%s, %s AS %s".formatted(change.identity(), rowNumber, SOURCE_ROW),
            join(Side.MATCHED));
    union.add(
        "WITH %1$s AS MATERIALIZED (%2$s) SELECT * EXCLUDE (%3$s) FROM %1$s"
            .formatted(MATCHES, matches, SOURCE_ROW));
    sides.forEach((side, clauses) -> union.add(changes(side, clauses, unmatched(side, rowNumber))));
    return union.toString();
  }

  private String unmatched(Side side, String rowNumber) {
    if (side == Side.ONLY_IN_SOURCE) {
      return "%s ANTI JOIN %s ON %s = %s".formatted(source, MATCHES, rowNumber, SOURCE_ROW);
    }
    String sameRow =
        RowChanges.LOCATION.stream()
            .map(
                column ->
                    "%1$s.%2$s = %3$s.%2$s".formatted(change.target().alias(), column, MATCHES))
            .collect(joining(" AND "));
    return "%s ANTI JOIN %s ON %s".formatted(change.target().reference(), MATCHES, sameRow);
  }

  private String join(Side side) {
    String target = change.target().reference();
    String from =
        switch (side) {
          case MATCHED -> target + " JOIN " + source;
          case ONLY_IN_SOURCE -> source + " ANTI JOIN " + target;
          case ONLY_IN_TARGET -> target + " ANTI JOIN " + source;
        };
    return merge.condition() != null
        ? from + " ON " + merge.condition()
        : merge.key().stream().map(Names::quote).collect(joining(", ", from + " USING (", ")"));
  }

  /** A query for what happens to the rows of one side. It may leave out those that stay. */
  private String changes(Side side, List<Clause> clauses, String from) {
    String identity =
        side != Side.ONLY_IN_SOURCE
            ? change.identity()
            : Target.IDENTITY.stream()
                .map(output -> "CAST(NULL AS BIGINT) AS " + output.name())
                .collect(joining(", "));
    // DuckDB would move a filter below the join, where a condition could fail on an unmatched row.
    if (side == Side.MATCHED) {
      return everyRow(clauses, identity, from);
    }
    Clause first = clauses.get(0);
    return clauses.size() == 1 && first.condition() != null
        ? select(first, identity, from + " WHERE " + first.condition())
        : "SELECT * FROM (%s) WHERE %s IS NOT NULL"
            .formatted(everyRow(clauses, identity, from), RowChanges.ACTION);
  }

  /** One CASE gives a row's action and all its values, so that each condition is tested once. */
  private String everyRow(List<Clause> clauses, String identity, String from) {
    if (clauses.get(0).condition() == null) {
      return select(clauses.get(0), identity, from);
    }
    StringJoiner choice = new StringJoiner(" ", "CASE ", " END");
    for (Clause clause : clauses) {
      choice.add(clause.condition() == null ? "ELSE" : "WHEN " + clause.condition() + " THEN");
      choice.add("system.main.struct_pack(" + outputs(clause, "%s := %s") + ")");
    }
    return "SELECT * EXCLUDE (%1$s), %1$s.* FROM (SELECT %2$s, %3$s AS %1$s FROM %4$s)"
        .formatted(CHANGE, identity, choice, from);
  }

  private String select(Clause clause, String identity, String from) {
    return "SELECT %s, %s FROM %s".formatted(identity, outputs(clause, "%2$s AS %1$s"), from);
  }

  /** The action and the values. {@code format} takes a name and its SQL. */
  private String outputs(Clause clause, String format) {
    String action =
        switch (clause.action()) {
          case NOTHING -> "CAST(NULL AS VARCHAR)";
          case FAIL -> "CAST(system.main.error(%s) AS VARCHAR)".formatted(clause.message());
          case DELETE, UPDATE, INSERT -> DuckSql.literal(clause.action().name());
        };
    List<String> row =
        switch (clause.action()) {
          case UPDATE -> change.updated(requireNonNull(clause.values()));
          case INSERT ->
              change.row(
                  requireNonNull(clause.values()),
                  column -> RowShape.sqlFor(column, Expression.DEFAULT));
          case DELETE, NOTHING, FAIL ->
              change.row(Map.of(), column -> DuckSql.cast("NULL", column.type()));
        };
    return format.formatted(RowChanges.ACTION, action) + ", " + change.named(row, format);
  }
}
