package dev.pintail.sql.internal.command;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.Expression;
import dev.pintail.engine.TableWriter;
import dev.pintail.engine.query.Target;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.scan.ScanPlan;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The lake table that an UPDATE, DELETE or MERGE changes.
 *
 * @param givenAlias quoted
 * @param withClause what stands before the query that finds the changes
 */
record ChangeTarget(
    Execution execution, LakeName name, @Nullable String givenAlias, String withClause)
    implements Target {
  /** Empty if the table is not a lake's. */
  static Optional<ChangeTarget> find(
      Execution execution,
      ShellParser.TargetContext written,
      ShellParser.@Nullable ReturningContext returning) {
    Optional<LakeName> name = execution.existing(written.qualifiedName(), false);
    if (name.isPresent() && returning != null) {
      throw Execution.unsupported("RETURNING");
    }
    String alias =
        written.identifier() == null ? null : Names.quote(Tokens.name(written.identifier()));
    return name.map(
        found -> new ChangeTarget(execution, found, alias, execution.statement().withClause()));
  }

  static @Nullable Expression expression(ShellParser.@Nullable ExpressionContext written) {
    return written == null ? null : new Expression(Tokens.text(written));
  }

  Table table() {
    return execution.writing(name).table(name.name());
  }

  TableWriter writer() {
    return execution.writer(name);
  }

  @Override
  public String reference() {
    return Rewrite.TARGET + (givenAlias == null ? "" : " AS " + givenAlias);
  }

  @Override
  public String alias() {
    return requireNonNullElse(givenAlias, name.place().sql(name.name().name()));
  }

  @Override
  public long run(String query, ToLongBiFunction<ScanPlan, String> change) {
    Rewrite rewrite = execution.rewrite().withTarget(name, execution.writing(name));
    String rewritten = rewrite.query(withClause + query);
    return change.applyAsLong(rewrite.targetPlan(), rewritten);
  }

  /** The value of each column that is set. */
  Map<String, Expression> assignments(ShellParser.AssignmentsContext list) {
    Table table = table();
    Map<String, Expression> assignments = new HashMap<>();
    for (ShellParser.AssignmentContext assignment : list.assignment()) {
      List<String> columns =
          assignment.nameList() == null
              ? Tokens.names(assignment.qualifiedName())
              : Tokens.names(assignment.nameList());
      if (assignment.nameList() == null && columns.size() > 1) {
        throw Execution.invalid("SET takes the name of a whole column, without a qualifier.");
      }
      // As in DuckDB, a value that is not written as a row goes to each of the columns.
      List<String> values =
          assignment.value() != null
              ? Collections.nCopies(columns.size(), Tokens.text(assignment.value()))
              : assignment.rowItem().stream().map(Tokens::text).toList();
      if (columns.size() != values.size()) {
        throw Execution.invalid(
            "SET gives %s values for %s columns.".formatted(values.size(), columns.size()));
      }
      for (int i = 0; i < columns.size(); i++) {
        String column = table.column(columns.get(i)).name();
        if (assignments.put(column, Execution.value(values.get(i))) != null) {
          throw Execution.invalid("Column \"%s\" is set more than once.".formatted(columns.get(i)));
        }
      }
    }
    return assignments;
  }
}
