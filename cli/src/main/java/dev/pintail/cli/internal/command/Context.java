package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.output.Format;
import dev.pintail.cli.internal.run.ScriptRunner;
import dev.pintail.cli.internal.run.Workspace;
import dev.pintail.engine.Cursor;
import dev.pintail.model.Names;
import dev.pintail.sql.Result;
import dev.pintail.sql.SqlStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a command runs with. */
public record Context(Workspace workspace, Console console, Format format) {
  private static final String PREFIX = "ducklake:";

  /**
   * Attaches a lake as {@code lake} and makes it current. A lake created by a typing mistake must
   * not go unnoticed.
   */
  public Lake use(String location, Map<String, String> options) {
    String bare =
        Names.fold(location).startsWith(PREFIX) ? location.substring(PREFIX.length()) : location;
    Lake lake = workspace.call(session -> session.useLake(bare, options));
    if (lake.wasCreated()) {
      console.note("Created the lake %s, with its files in %s".formatted(lake, lake.dataPath()));
    }
    return lake;
  }

  /** Runs a call into a temporary table, for a result that is printed in parts. */
  void keep(String table, LakeCall call) {
    String sql = "CREATE TEMP TABLE %s AS FROM %s".formatted(table, call.sql());
    workspace.run(session -> session.execute(sql).close());
  }

  /** Runs SQL whose result the command words itself. */
  List<Row> rows(String sql) {
    try (Result result = workspace.call(session -> session.executeOwn(sql, List.of()))) {
      Cursor rows = result.rows().orElseThrow();
      List<Row> all = new ArrayList<>();
      while (rows.next()) {
        Map<String, String> row = new HashMap<>();
        for (int i = 0; i < rows.columns().size(); i++) {
          String value = rows.getText(i);
          row.compute(rows.columns().get(i).name(), (name, none) -> value);
        }
        all.add(new Row(row));
      }
      return all;
    }
  }

  void note(String message) {
    console.note(message);
  }

  /** Runs a statement, and prints its result in the chosen format. */
  void print(String sql) {
    new ScriptRunner(workspace, console).run(SqlStatement.of(sql), format.printer(console));
  }
}
