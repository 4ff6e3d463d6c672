package dev.pintail.cli.internal.command;

import dev.pintail.Lake;
import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.output.Format;
import dev.pintail.cli.internal.run.ScriptRunner;
import dev.pintail.cli.internal.run.Workspace;
import dev.pintail.model.Names;
import dev.pintail.sql.SqlStatement;

/** What a command runs with. */
public record Context(Workspace workspace, Console console, Format format) {
  private static final String PREFIX = "ducklake:";

  /**
   * Attaches a lake as {@code lake} and makes it current. A lake created by a typing mistake must
   * not go unnoticed.
   */
  public Lake use(String location, LakeOptions options) {
    String bare =
        Names.fold(location).startsWith(PREFIX) ? location.substring(PREFIX.length()) : location;
    Lake lake = workspace.call(session -> session.useLake(bare, options.attachOptions()));
    if (lake.wasCreated()) {
      console.note("Created the lake %s, with its files in %s".formatted(lake, lake.dataPath()));
    }
    return lake;
  }

  /** Runs a call into a temporary table, for a result that is printed in parts. */
  void keep(String table, LakeCall call) {
    workspace.run(
        session ->
            session
                .execute("CREATE TEMP TABLE %s AS FROM %s".formatted(table, call.sql()))
                .close());
  }

  /** Runs a statement, and prints its result in the chosen format. */
  void print(String sql) {
    new ScriptRunner(workspace, console).run(SqlStatement.of(sql), format.printer(console));
  }
}
