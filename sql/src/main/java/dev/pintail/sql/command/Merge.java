package dev.pintail.sql.command;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.engine.duckdb.RowChanges;
import dev.pintail.engine.duckdb.Scope;
import dev.pintail.model.DuckSql;
import dev.pintail.model.Names;
import dev.pintail.sql.grammar.ShellParser;
import dev.pintail.sql.query.Rewrite;
import dev.pintail.sql.query.Trees;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.Result;
import dev.pintail.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * MERGE, as one query: the union of the matched rows and of each side's unmatched rows, each with
 * the first action that applies to it.
 */
final class Merge {
  private static final String BRANCH = Scope.PREFIX + "branch";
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
   * @param action SQL for a {@link RowChanges.Action}, or for NULL
   * @param values one for each column, or none
   */
  private record Branch(String condition, String action, List<String> values) {}

  private final ShellParser.MergeContext command;
  private final ChangeTarget target;
  private final String source;
  private final String sourceAlias;
  private final List<String> sourceColumns;

  private Merge(Execution execution, ShellParser.MergeContext command, LakeName name) {
    this.command = command;
    this.target =
        new ChangeTarget(execution, name, command.target().identifier(), command.returning());
    this.sourceAlias = sourceAlias(execution, command);
    String table = storeSource(execution, command);
    this.source = table + " AS " + sourceAlias;
    this.sourceColumns =
        execution.engine().describe("FROM " + table).stream().map(Map.Entry::getKey).toList();
  }

  static Result run(Execution execution, ShellParser.MergeContext command) {
    LakeName name = execution.existing(command.target().qualifiedName(), false).orElse(null);
    if (name != null) {
      return new Merge(execution, command, name).run();
    }
    String query =
        execution.statement().withClause() + "FROM " + Tokens.text(command.mergeSource());
    if (new Rewrite(execution.state(), execution.scope(), Rewrite.Purpose.DESCRIBE)
        .query(query)
        .equals(query)) {
      return execution.passOn();
    }
    return execution.passOn(
        Tokens.splice(
            command,
            command.mergeSource(),
            storeSource(execution, command) + " AS " + sourceAlias(execution, command)));
  }

  /**
   * The source is read once, however many times the query joins it. Its bounds also let the
   * target's files be skipped.
   */
  private static String storeSource(Execution execution, ShellParser.MergeContext command) {
    return execution
        .scope()
        .materialize(
            execution
                .rewrite()
                .query(
                    execution.statement().withClause()
                        + "SELECT * FROM "
                        + Tokens.text(command.mergeSource())));
  }

  private static String sourceAlias(Execution execution, ShellParser.MergeContext command) {
    JsonObject from =
        execution
            .trees()
            .parse("FROM " + Tokens.text(command.mergeSource()))
            .map(query -> query.getAsJsonObject("from_table"))
            .orElse(new JsonObject());
    String function =
        from.get("function") instanceof JsonObject call ? Trees.text(call, "function_name") : "";
    return Names.quote(
        Stream.of(
                Trees.text(from, "alias"),
                Trees.text(from, "table_name"),
                function,
                "unnamed_subquery")
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElseThrow());
  }

  private Result run() {
    Map<Side, List<Branch>> branches = new EnumMap<>(Side.class);
    for (ShellParser.MergeClauseContext clause : command.mergeClause()) {
      Side side =
          clause.NOT() == null
              ? Side.MATCHED
              : clause.SOURCE() != null ? Side.ONLY_IN_TARGET : Side.ONLY_IN_SOURCE;
      List<Branch> earlier = branches.computeIfAbsent(side, unused -> new ArrayList<>());
      if (clause.expression() == null
          && earlier.stream().anyMatch(branch -> branch.condition.equals("true"))) {
        throw Execution.invalid(
            "Two WHEN clauses of the same kind have no condition, so the second could never"
                + " apply.");
      }
      earlier.add(branch(clause, side));
    }
    return target.apply(
        "SELECT * FROM (%s) WHERE %s IS NOT NULL".formatted(union(branches), RowChanges.ACTION),
        RowChanges::merge);
  }

  private String union(Map<Side, List<Branch>> branches) {
    // An upsert reads its target once: a source row is new if the join has not given it.
    boolean sharesMatches =
        branches.containsKey(Side.MATCHED)
            && branches.containsKey(Side.ONLY_IN_SOURCE)
            && sourceColumns.stream().noneMatch(column -> Names.same(column, "rowid"));
    return branches.entrySet().stream()
        .map(
            entry -> {
              Side side = entry.getKey();
              String select = select(side, entry.getValue());
              if (!sharesMatches || side == Side.ONLY_IN_TARGET) {
                return select + " FROM " + join(side);
              }
              // MATCHED comes first, so its WITH serves the whole union.
              return side == Side.MATCHED
                  ? "WITH %s AS MATERIALIZED (%s, %s.rowid AS %s FROM %s) SELECT * EXCLUDE (%s) FROM %s"
                      .formatted(
                          MATCHES, select, sourceAlias, SOURCE_ROW, join(side), SOURCE_ROW, MATCHES)
                  : "%s FROM %s ANTI JOIN %s ON %s.rowid = %s"
                      .formatted(select, source, MATCHES, sourceAlias, SOURCE_ROW);
            })
        .collect(joining(" UNION ALL "));
  }

  private String join(Side side) {
    String on =
        command.expression() != null
            ? " ON (" + Tokens.text(command.expression()) + ")"
            : " USING " + Tokens.text(command.nameList());
    String from =
        switch (side) {
          case MATCHED -> target.reference() + " JOIN " + source;
          case ONLY_IN_SOURCE -> source + " ANTI JOIN " + target.reference();
          case ONLY_IN_TARGET -> target.reference() + " ANTI JOIN " + source;
        };
    return from + on;
  }

  private String select(Side side, List<Branch> branches) {
    String identity =
        side != Side.ONLY_IN_SOURCE
            ? target.identity()
            : RowChanges.IDENTITY.stream()
                .map(output -> "CAST(NULL AS BIGINT) AS " + output.name())
                .collect(joining(", "));
    String choice =
        IntStream.range(0, branches.size())
            .mapToObj(i -> " WHEN " + branches.get(i).condition + " THEN " + i)
            .collect(joining("", "CASE", " END"));
    List<String> values =
        IntStream.range(0, target.table.columns().size())
            .mapToObj(
                column ->
                    byBranch(
                        branches,
                        branch ->
                            branch.values.isEmpty()
                                ? DuckSql.cast("NULL", target.table.columns().get(column).type())
                                : branch.values.get(column)))
            .toList();
    return "SELECT %s AS %s, %s AS %s, %s, %s"
        .formatted(
            choice,
            BRANCH,
            byBranch(branches, Branch::action),
            RowChanges.ACTION,
            identity,
            target.selectList(values));
  }

  private static String byBranch(List<Branch> branches, Function<Branch, String> value) {
    if (branches.size() == 1 && branches.get(0).condition.equals("true")) {
      return value.apply(branches.get(0));
    }
    return IntStream.range(0, branches.size())
        .mapToObj(i -> " WHEN " + i + " THEN " + value.apply(branches.get(i)))
        .collect(joining("", "CASE " + BRANCH, " END"));
  }

  private Branch branch(ShellParser.MergeClauseContext clause, Side side) {
    String condition =
        clause.expression() == null ? "true" : "(" + Tokens.text(clause.expression()) + ")";
    ShellParser.MergeActionContext action = clause.mergeAction();
    if (action instanceof ShellParser.MergeNothingContext) {
      return new Branch(condition, "CAST(NULL AS VARCHAR)", List.of());
    }
    if (action instanceof ShellParser.MergeErrorContext error) {
      String message =
          DuckSql.literal(
              "Merge error condition "
                  + Tokens.text(clause.getStart(), clause.THEN().getSymbol())
                  + " ERROR");
      return new Branch(
          condition,
          "CAST(error(concat_ws(': ', %s, %s)) AS VARCHAR)"
              .formatted(
                  message, error.expression() == null ? "NULL" : Tokens.text(error.expression())),
          List.of());
    }
    if (action instanceof ShellParser.MergeInsertContext != (side == Side.ONLY_IN_SOURCE)) {
      throw Execution.invalid(
          "A MERGE can INSERT only WHEN NOT MATCHED, and UPDATE or DELETE only rows of its"
              + " target.");
    }
    if (action instanceof ShellParser.MergeInsertContext insert) {
      return new Branch(condition, RowChanges.Action.INSERT.sql(), inserted(insert));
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
    return RowShaper.of(target.table, insert.NAME() != null ? sourceColumns : List.of())
        .row(sourceValues());
  }

  private Map<Long, String> assignments(ShellParser.MergeUpdateContext update) {
    if (update.assignments() != null) {
      return target.assignments(update.assignments());
    }
    RowShaper shaper =
        RowShaper.of(target.table, update.NAME() != null ? sourceColumns : List.of());
    shaper.requireWidth(sourceColumns.size());
    List<String> values = sourceValues();
    return IntStream.range(0, values.size())
        .boxed()
        .collect(Collectors.toMap(i -> shaper.given().get(i).id(), values::get));
  }

  private List<String> sourceValues() {
    return sourceColumns.stream().map(column -> sourceAlias + "." + Names.quote(column)).toList();
  }
}
