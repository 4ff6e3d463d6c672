package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.LiteralInsert;
import dev.pintail.sql.internal.syntax.ValuesList;
import java.util.List;
import org.antlr.v4.runtime.Token;

/**
 * An INSERT with a long VALUES list. Its rows go part by part into a table of DuckDB's, so that
 * only one part at a time is held as tokens, trees or values.
 */
record LongInsert(Execution execution, LakeName name, Table table, RowShape shape) {
  Result run(ValuesList values) {
    execution.state().transactions.joinEngine();
    String staging =
        execution
            .scope()
            .table(
                fields().stream()
                    .map(field -> field.name() + " " + field.type())
                    .collect(joining(", ")));
    for (List<Token> part : values.parts()) {
      try (Scope scope = execution.engine().scope()) {
        String rows = select(new Execution(execution.state(), scope, execution.statement()), part);
        execution.engine().execute("INSERT INTO " + staging + " " + rows);
      }
    }
    return Result.changed(execution.writer(name).insertRows("FROM " + staging, false));
  }

  private String select(Execution step, List<Token> part) {
    return LiteralInsert.ofRows(List.of(), List.of(), part)
        .flatMap(
            insert -> LiteralInserts.rows(step.writing(name), shape, insert, List.of(List.of())))
        .map(rows -> step.scope().select(new RowSet(fields(), rows)))
        .orElseGet(() -> new Insert(step).wholeRows(shape, ValuesList.expressions(part)));
  }

  private List<Field> fields() {
    return Output.fieldsFor(table.columns());
  }
}
