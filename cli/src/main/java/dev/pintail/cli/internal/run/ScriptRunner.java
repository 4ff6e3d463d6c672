package dev.pintail.cli.internal.run;

import dev.pintail.cli.internal.output.Console;
import dev.pintail.cli.internal.output.Printer;
import dev.pintail.cli.internal.output.Rows;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.Result;
import dev.pintail.sql.Session;
import dev.pintail.sql.SqlStatement;
import java.util.Iterator;
import java.util.List;

/** Runs statements and prints what they give. The first failure ends the run. */
public final class ScriptRunner {
  private final Workspace workspace;
  private final Console console;

  /** Where the statement is that began the open transaction. */
  private String transactionStart = "";

  public ScriptRunner(Workspace workspace, Console console) {
    this.workspace = workspace;
    this.console = console;
  }

  /** Runs all that the process has to run, so that a transaction left open is a failure. */
  public void runToEnd(List<ScriptSource> scripts, Printer printer) {
    scripts.forEach(script -> run(script, printer));
    if (workspace.call(Session::inTransaction)) {
      workspace.run(Session::rollback);
      throw ErrorCode.TRANSACTION_STATE.error(
          transactionStart
              + ": The transaction that begins here has no COMMIT, so it was rolled back.");
    }
  }

  /** A failure names the script and the line of the error, or else of its statement. */
  public void run(ScriptSource script, Printer printer) {
    for (Iterator<SqlStatement> statements = SqlStatement.iterate(script.text());
        statements.hasNext(); ) {
      SqlStatement statement = statements.next();
      String place = script.name() + ", line ";
      if (!workspace.call(Session::inTransaction)) {
        transactionStart = place + statement.line();
      }
      try {
        run(statement, printer);
      } catch (LakeException e) {
        throw new LakeException(e.code(), place + statement.lineOf(e) + ": " + e.getMessage(), e);
      }
    }
  }

  public void run(SqlStatement statement, Printer printer) {
    try (Result result = workspace.call(session -> session.execute(statement, List.of()))) {
      if (result.rows().isPresent()) {
        Rows rows = new Rows(result, workspace::checkCancelled);
        if (statement.isQuery() || !rows.isAcknowledgement()) {
          workspace.read(result, () -> console.print(out -> printer.print(rows, out)));
        }
      } else if (result.count() >= 0) {
        console.print(out -> printer.printChanged(result.count(), out));
      }
    } catch (LakeException e) {
      if (e.code() == ErrorCode.SYNTAX && statement.sql().startsWith(".")) {
        throw new LakeException(
            e.code(), "A dot command works only in the shell, on a line of its own.", e);
      }
      // Without its cause, which --debug would show.
      throw statement.mayHoldSecret()
          ? e.code().error(statement.hideQuotations(e.getMessage()))
          : e;
    }
  }
}
