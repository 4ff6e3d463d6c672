package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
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
record LongInsert(Execution execution, LakeName name, RowShaper shaper) {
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
    return Result.changed(execution.writer(name).insert("FROM " + staging, false));
  }

  private String select(Execution step, List<Token> part) {
    List<String> columns = shaper.given().stream().map(Column::name).toList();
    return LiteralInsert.ofRows(List.of(), columns, part)
        .flatMap(
            insert ->
                LiteralInserts.rows(step.writing(name), shaper.table(), insert, List.of(List.of())))
        .map(rows -> step.scope().select(new RowSet(fields(), rows)))
        .orElseGet(
            () ->
                step.rewrite()
                    .query(
                        step.statement().withClause()
                            + shaper.fromValues(ValuesList.expressions(part))));
  }

  private List<Field> fields() {
    return Output.fieldsFor(shaper.table().columns());
  }
}
