package dev.pintail.sql.internal.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.write.RowChanges;
import dev.pintail.engine.query.Output;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The table that an UPDATE, DELETE or MERGE changes, and the parts of the query that finds the
 * changes.
 */
final class ChangeTarget {
  final Table table;

  private final Execution execution;
  private final LakeName name;
  private final @Nullable String givenAlias;
  private final String alias;

  ChangeTarget(
      Execution execution,
      LakeName name,
      ShellParser.@Nullable IdentifierContext alias,
      ShellParser.@Nullable ReturningContext returning) {
    if (returning != null) {
      throw Execution.unsupported("RETURNING");
    }
    this.execution = execution;
    this.name = name;
    this.table = execution.writing(name).table(name.name());
    this.givenAlias = alias == null ? null : Names.quote(Tokens.name(alias));
    this.alias = requireNonNullElse(givenAlias, name.place().sql(name.name().name()));
  }

  /** The table as an item of FROM. */
  String reference() {
    return Rewrite.TARGET + (givenAlias == null ? "" : " AS " + givenAlias);
  }

  /** The columns that identify a row. */
  String identity() {
    return RowChanges.IDENTITY.stream()
        .map(output -> alias + "." + output.name())
        .collect(joining(", "));
  }

  /** The condition that another item of FROM has this row's {@link #identity}. */
  String isSameRowAs(String other) {
    return RowChanges.LOCATION.stream()
        .map(column -> "%s.%s = %s.%s".formatted(alias, column, other, column))
        .collect(joining(" AND "));
  }

  /** An expression for each column of a row after the given columns have been set. */
  List<String> updated(Map<Long, String> assignments) {
    return table.columns().stream()
        .map(
            column ->
                assignments.containsKey(column.id())
                    ? RowShaper.valueFor(column, assignments.get(column.id()))
                    : alias + "." + Names.quote(column.name()))
        .toList();
  }

  /** Names one expression for each column as a writer wants them. */
  String selectList(List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + " AS " + Output.nameFor(table.columns().get(i)))
        .collect(joining(", "));
  }

  /** The expression for each column that is set, by column id. */
  Map<Long, String> assignments(ShellParser.AssignmentsContext list) {
    Map<Long, String> assignments = new HashMap<>();
    for (ShellParser.AssignmentContext assignment : list.assignment()) {
      List<String> columns =
          assignment.nameList() == null
              ? Tokens.names(assignment.qualifiedName())
              : Tokens.names(assignment.nameList());
      if (assignment.nameList() == null && columns.size() > 1) {
        throw Execution.invalid("SET takes the name of a whole column, without a qualifier.");
      }
      List<String> values = values(assignment, columns.size());
      if (columns.size() != values.size()) {
        throw Execution.invalid(
            "SET gives %s values for %s columns.".formatted(values.size(), columns.size()));
      }
      for (int i = 0; i < columns.size(); i++) {
        if (assignments.put(table.column(columns.get(i)).id(), values.get(i)) != null) {
          throw Execution.invalid("Column \"%s\" is set more than once.".formatted(columns.get(i)));
        }
      }
    }
    return assignments;
  }

  /** As in DuckDB, a value that is not written as a row goes to each of the columns. */
  private static List<String> values(ShellParser.AssignmentContext assignment, int columns) {
    return assignment.value() != null
        ? Collections.nCopies(columns, Tokens.text(assignment.value()))
        : assignment.rowItem().stream().map(Tokens::text).toList();
  }

  /** Rewrites the query, which has the statement's WITH clause, and hands it to the engine. */
  Result apply(String query, BiFunction<RowChanges, String, Long> change) {
    Rewrite rewrite = execution.rewrite().withTarget(name, execution.writing(name));
    String rewritten = rewrite.query(query);
    try {
      RowChanges changes = new RowChanges(execution.writer(name), rewrite.targetPlan());
      return Result.changed(
          execution
              .engine()
              .quickly(rewrite.isOrderSettled(), () -> change.apply(changes, rewritten)));
    } catch (LakeException e) {
      // DuckDB blames the first column of our select list for an aggregate further on.
      if (e.getMessage()
          .contains('"' + RowChanges.IDENTITY.get(0).name() + "\" must appear in the GROUP BY")) {
        throw Execution.invalid(
            "A column cannot be set to an aggregate. Compute it in a subquery.");
      }
      throw e;
    }
  }
}
