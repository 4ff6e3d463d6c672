package dev.pintail.sql.internal.command;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.session.Transactions;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Tokens;

/** BEGIN, COMMIT, ROLLBACK and savepoints. */
public record TransactionCommands(SessionState state) {
  private static final int[] FIRST_WORDS = {
    ShellLexer.BEGIN,
    ShellLexer.START,
    ShellLexer.COMMIT,
    ShellLexer.END,
    ShellLexer.ROLLBACK,
    ShellLexer.ABORT,
    ShellLexer.SAVEPOINT,
    ShellLexer.RELEASE
  };

  public static boolean handles(ParsedStatement statement) {
    return statement.startsWith(FIRST_WORDS);
  }

  public Result run(ParsedStatement statement) {
    ShellParser.CommandContext command = statement.command().orElseThrow(statement::syntaxError);
    Transactions transactions = state.transactions;
    if (command instanceof ShellParser.BeginContext begin) {
      transactions.begin(begin.ONLY() != null);
      return Result.NONE;
    }
    ShellParser.IdentifierContext savepoint =
        command.getRuleContext(ShellParser.IdentifierContext.class, 0);
    if (savepoint != null) {
      runSavepoint(command, savepoint);
      return Result.NONE;
    }
    if (!transactions.isExplicit()) {
      throw ErrorCode.TRANSACTION_STATE.error(
          "Cannot commit or roll back: no transaction is active.");
    }
    state.forgetTemporaryNames();
    // As in DuckDB and PostgreSQL, committing an aborted transaction rolls it back.
    if (command instanceof ShellParser.CommitContext && !transactions.isAborted()) {
      transactions.commit();
    } else {
      transactions.rollback();
    }
    return Result.NONE;
  }

  private void runSavepoint(
      ShellParser.CommandContext command, ShellParser.IdentifierContext written) {
    Transactions transactions = state.transactions;
    if (!transactions.isExplicit()) {
      throw ErrorCode.NO_TRANSACTION.error(
          "Savepoints can only be used within a transaction. Run BEGIN first.");
    }
    // As in PostgreSQL, case counts in quotes.
    String name =
        written.getStart().getType() == ShellLexer.QUOTED_NAME
            ? Tokens.name(written)
            : Names.fold(written.getText());
    if (command instanceof ShellParser.SavepointContext) {
      transactions.setSavepoint(name);
    } else if (command instanceof ShellParser.ReleaseContext) {
      transactions.release(name);
    } else {
      state.beginStatement();
      state.forgetTemporaryNames();
      transactions.rollbackTo(name);
    }
  }
}
