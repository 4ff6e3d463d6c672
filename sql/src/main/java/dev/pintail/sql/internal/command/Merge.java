package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.write.RowChanges;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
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
        source.withClause() + "SELECT * FROM (" + union(branches) + ")", RowChanges::merge);
  }

  private String union(Map<Side, List<Branch>> branches) {
    Optional<String> sourceRow = branches.size() > 1 ? source.rowNumber() : Optional.empty();
    if (sourceRow.isEmpty()) {
      if (branches.size() > 1) {
        source.requireRepeatable(command.expression());
      }
      return branches.entrySet().stream()
          .map(side -> changes(side.getKey(), side.getValue(), join(side.getKey())))
          .collect(joining(" UNION ALL "));
    }
    // The condition is tested once: a row is unmatched if the join has not given it.
    String matches =
        everyRow(
            branches.getOrDefault(Side.MATCHED, List.of(nothing(null))),
            "%s, %s AS %s".formatted(target.identity(), sourceRow.get(), SOURCE_ROW),
            join(Side.MATCHED));
    StringBuilder union =
        new StringBuilder(
            "WITH %1$s AS MATERIALIZED (%2$s) SELECT * EXCLUDE (%3$s) FROM %1$s"
                .formatted(MATCHES, matches, SOURCE_ROW));
    branches.forEach(
        (side, own) -> {
          if (side != Side.MATCHED) {
            boolean isNew = side == Side.ONLY_IN_SOURCE;
            String unmatched =
                "%s ANTI JOIN %s ON %s"
                    .formatted(
                        isNew ? source.reference() : target.reference(),
                        MATCHES,
                        isNew ? sourceRow.get() + " = " + SOURCE_ROW : target.isSameRowAs(MATCHES));
            union.append(" UNION ALL ").append(changes(side, own, unmatched));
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

  /** A query for what happens to the rows of one side. It may leave out those that stay. */
  private String changes(Side side, List<Branch> branches, String from) {
    String identity =
        side != Side.ONLY_IN_SOURCE
            ? target.identity()
            : RowChanges.IDENTITY.stream()
                .map(output -> "CAST(NULL AS BIGINT) AS " + output.name())
                .collect(joining(", "));
    Branch first = branches.get(0);
    // DuckDB would move a filter below the join, where a condition could fail on an unmatched row.
    if (side == Side.MATCHED) {
      return everyRow(branches, identity, from);
    }
    return branches.size() == 1 && first.condition != null
        ? everyRow(
            List.of(new Branch(null, first.action, first.values)),
            identity,
            from + " WHERE " + first.condition)
        : "SELECT * FROM (%s) WHERE %s IS NOT NULL"
            .formatted(everyRow(branches, identity, from), RowChanges.ACTION);
  }

  /** One CASE gives a row's action and all its values, so that each condition is tested once. */
  private String everyRow(List<Branch> branches, String identity, String from) {
    if (branches.get(0).condition == null) {
      return "SELECT %s, %s FROM %s"
          .formatted(identity, outputs(branches.get(0), "%2$s AS %1$s"), from);
    }
    String change =
        branches.stream()
            .map(
                branch ->
                    "%s system.main.struct_pack(%s)"
                        .formatted(
                            branch.condition == null
                                ? "ELSE"
                                : "WHEN " + branch.condition + " THEN",
                            outputs(branch, "%s := %s")))
            .collect(joining(" ", "CASE ", " END"));
    return "SELECT * EXCLUDE (%1$s), %1$s.* FROM (SELECT %2$s, %3$s AS %1$s FROM %4$s)"
        .formatted(CHANGE, identity, change, from);
  }

  /** The action and the values. {@code format} takes a name and an expression. */
  private String outputs(Branch branch, String format) {
    StringJoiner outputs = new StringJoiner(", ");
    outputs.add(format.formatted(RowChanges.ACTION, branch.action));
    for (int i = 0; i < target.table.columns().size(); i++) {
      Column column = target.table.columns().get(i);
      String value =
          branch.values.isEmpty() ? DuckSql.cast("NULL", column.type()) : branch.values.get(i);
      outputs.add(format.formatted(Output.nameFor(column), value));
    }
    return outputs.toString();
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
