package dev.pintail.sql.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.duckdb.Output;
import dev.pintail.engine.duckdb.RowChanges;
import dev.pintail.engine.duckdb.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.DuckSql;
import dev.pintail.sql.grammar.ShellParser;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.Result;
import dev.pintail.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * MERGE, as one query: the union of the matched rows and of each side's unmatched rows, each with
 * the first action that applies to it. As in DuckDB, a clause for unmatched rows sees only the
 * columns of their side.
 */
final class Merge {
  private static final String CHANGE = Scope.PREFIX + "change";
  private static final String MATCHES = Scope.PREFIX + "matches";
  private static final String SOURCE_ROW = Scope.PREFIX + "source_row";

  /** Which rows a WHEN clause is about. */
  private enum Side {
    MATCHED,
    ONLY_IN_SOURCE,
    ONLY_IN_TARGET
  }

  /**
   * What one WHEN clause does.
   *
   * @param condition null if it has none
   * @param action SQL for a {@link RowChanges.Action}, or for NULL
   * @param values one for each column, or none
   */
  private record Branch(@Nullable String condition, String action, List<String> values) {}

  private final ShellParser.MergeContext command;
  private final ChangeTarget target;
  private final MergeSource source;

  private Merge(Execution execution, ShellParser.MergeContext command, LakeName name) {
    this.command = command;
    this.target =
        new ChangeTarget(execution, name, command.target().identifier(), command.returning());
    this.source = new MergeSource(execution, command);
  }

  static Result run(Execution execution, ShellParser.MergeContext command) {
    LakeName name = execution.existing(command.target().qualifiedName(), false).orElse(null);
    return name != null
        ? new Merge(execution, command, name).run()
        : new OtherMerge(execution, command).run();
  }

  private Result run() {
    Map<Side, List<Branch>> branches = new EnumMap<>(Side.class);
    for (ShellParser.MergeClauseContext clause : command.mergeClause()) {
      Side side =
          clause.NOT() == null
              ? Side.MATCHED
              : clause.SOURCE() != null ? Side.ONLY_IN_TARGET : Side.ONLY_IN_SOURCE;
      List<Branch> earlier = branches.computeIfAbsent(side, unused -> new ArrayList<>());
      if (earlier.stream().anyMatch(branch -> branch.condition == null)) {
        throw Execution.invalid(
            "A WHEN clause follows one of its kind that has no condition, so it could never"
                + " apply.");
      }
      earlier.add(branch(clause, side));
    }
    return target.apply(
        "%1$sSELECT %2$s.*, * EXCLUDE (%2$s) FROM (%3$s) WHERE %4$s IS NOT NULL"
            .formatted(
                source.withClause(), CHANGE, union(branches), CHANGE + "." + RowChanges.ACTION),
        RowChanges::merge);
  }

  private String union(Map<Side, List<Branch>> branches) {
    Optional<String> sourceRow = branches.size() > 1 ? source.rowNumber() : Optional.empty();
    if (sourceRow.isEmpty()) {
      if (branches.size() > 1) {
        source.requireRepeatable(command.expression());
      }
      return branches.entrySet().stream()
          .map(side -> select(side.getKey(), side.getValue()) + " FROM " + join(side.getKey()))
          .collect(joining(" UNION ALL "));
    }
    // The condition is tested once: a row is unmatched if the join has not given it.
    StringBuilder union =
        new StringBuilder(
            "WITH %1$s AS MATERIALIZED (%2$s, %3$s AS %4$s FROM %5$s) SELECT * EXCLUDE (%4$s) FROM %1$s"
                .formatted(
                    MATCHES,
                    select(
                        Side.MATCHED, branches.getOrDefault(Side.MATCHED, List.of(nothing(null)))),
                    sourceRow.get(),
                    SOURCE_ROW,
                    join(Side.MATCHED)));
    branches.forEach(
        (side, own) -> {
          if (side != Side.MATCHED) {
            boolean isNew = side == Side.ONLY_IN_SOURCE;
            union.append(
                " UNION ALL %s FROM %s ANTI JOIN %s ON %s"
                    .formatted(
                        select(side, own),
                        isNew ? source.reference() : target.reference(),
                        MATCHES,
                        isNew
                            ? sourceRow.get() + " = " + SOURCE_ROW
                            : target.isSameRowAs(MATCHES)));
          }
        });
    return union.toString();
  }

  private String join(Side side) {
    String on =
        command.expression() != null
            ? " ON (" + Tokens.text(command.expression()) + ")"
            : " USING " + Tokens.text(command.nameList());
    String from =
        switch (side) {
          case MATCHED -> target.reference() + " JOIN " + source.reference();
          case ONLY_IN_SOURCE -> source.reference() + " ANTI JOIN " + target.reference();
          case ONLY_IN_TARGET -> target.reference() + " ANTI JOIN " + source.reference();
        };
    return from + on;
  }

  /** One CASE gives a row's action and all its values, so that each condition is tested once. */
  private String select(Side side, List<Branch> branches) {
    String identity =
        side != Side.ONLY_IN_SOURCE
            ? target.identity()
            : RowChanges.IDENTITY.stream()
                .map(output -> "CAST(NULL AS BIGINT) AS " + output.name())
                .collect(joining(", "));
    String change =
        branches.get(0).condition == null
            ? change(branches.get(0))
            : branches.stream()
                .map(
                    branch ->
                        (branch.condition == null
                                ? " ELSE "
                                : " WHEN " + branch.condition + " THEN ")
                            + change(branch))
                .collect(joining("", "CASE", " END"));
    return "SELECT %s, %s AS %s".formatted(identity, change, CHANGE);
  }

  private String change(Branch branch) {
    List<Column> columns = target.table.columns();
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                Output.nameFor(columns.get(i))
                    + " := "
                    + (branch.values.isEmpty()
                        ? DuckSql.cast("NULL", columns.get(i).type())
                        : branch.values.get(i)))
        .collect(
            joining(
                ", ",
                "system.main.struct_pack(" + RowChanges.ACTION + " := " + branch.action + ", ",
                ")"));
  }

  private static Branch nothing(@Nullable String condition) {
    return new Branch(condition, "CAST(NULL AS VARCHAR)", List.of());
  }

  private Branch branch(ShellParser.MergeClauseContext clause, Side side) {
    String condition =
        clause.expression() == null ? null : "(" + Tokens.text(clause.expression()) + ")";
    ShellParser.MergeActionContext action = clause.mergeAction();
    if (action instanceof ShellParser.MergeNothingContext) {
      return nothing(condition);
    }
    if (action instanceof ShellParser.MergeErrorContext error) {
      String message =
          DuckSql.literal(
              "Merge error condition "
                  + Tokens.text(clause.getStart(), clause.THEN().getSymbol())
                  + " ERROR");
      return new Branch(
          condition,
          "CAST(system.main.error(system.main.concat_ws(': ', %s, %s)) AS VARCHAR)"
              .formatted(
                  message, error.expression() == null ? "NULL" : Tokens.text(error.expression())),
          List.of());
    }
    if (action instanceof ShellParser.MergeInsertContext insert) {
      return new Branch(condition, RowChanges.Action.INSERT.sql(), inserted(insert));
    }
    if (side == Side.ONLY_IN_SOURCE) {
      throw Execution.invalid("A MERGE can UPDATE or DELETE only rows of its target.");
    }
    if (action instanceof ShellParser.MergeUpdateContext update) {
      return new Branch(
          condition, RowChanges.Action.UPDATE.sql(), target.updated(assignments(update)));
    }
    return new Branch(condition, RowChanges.Action.DELETE.sql(), List.of());
  }

  private List<String> inserted(ShellParser.MergeInsertContext insert) {
    if (insert.DEFAULT() != null) {
      return new RowShaper(target.table, List.of()).row(List.of());
    }
    if (insert.VALUES() != null) {
      return RowShaper.of(target.table, Tokens.names(insert.nameList()))
          .row(insert.item().stream().map(Tokens::text).toList());
    }
    return RowShaper.of(target.table, insert.NAME() != null ? source.columnNames() : List.of())
        .row(source.values());
  }

  private Map<Long, String> assignments(ShellParser.MergeUpdateContext update) {
    if (update.assignments() != null) {
      return target.assignments(update.assignments());
    }
    RowShaper shaper =
        RowShaper.of(target.table, update.NAME() != null ? source.columnNames() : List.of());
    List<String> values = source.values();
    shaper.requireWidth(values.size());
    return IntStream.range(0, values.size())
        .boxed()
        .collect(Collectors.toMap(i -> shaper.given().get(i).id(), values::get));
  }
}
