package dev.pintail.sql.internal.command;

import dev.pintail.engine.query.RowShape;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.query.FileArguments;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.Result;
import java.util.List;
import java.util.Map;

/** The query of an INSERT or CREATE TABLE, whose columns are needed before it runs. */
final class SourceQuery {
  /** Their names and DuckDB types. */
  final List<Map.Entry<String, String>> columns;

  private final Execution execution;
  private final String sql;

  SourceQuery(Execution execution, String query) {
    this.execution = execution;
    this.sql = "FROM (" + execution.source(query) + "\n)";
    this.columns = execution.engine().describe(sql);
  }

  void refuseCollations() {
    if (columns.stream().anyMatch(column -> column.getValue().equals("VARCHAR"))) {
      new Collations(execution).refuse(sql);
    }
  }

  Result insertInto(LakeName name, RowShape shape) {
    long count = execution.writer(name).insert(shape, sql, columns);
    // The new file's values would have been cast to the old one's types, or put in its columns.
    if (!execution.scope().notes(FileArguments.Note.class).isEmpty()
        && !execution.engine().describe(sql).equals(columns)) {
      throw new LakeException(
          ErrorCode.CONFLICT,
          "A file's columns changed while the statement was reading it. Run the statement again.");
    }
    return Result.changed(count);
  }
}
