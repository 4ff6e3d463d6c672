package dev.pintail.sql.internal.command;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.session.Transactions;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import java.util.Arrays;

/** BEGIN, COMMIT and ROLLBACK. */
public record TransactionCommands(SessionState state) {
  private static final int[] FIRST_WORDS = {
    ShellLexer.BEGIN,
    ShellLexer.START,
    ShellLexer.COMMIT,
    ShellLexer.END,
    ShellLexer.ROLLBACK,
    ShellLexer.ABORT
  };

  public static boolean handles(ParsedStatement statement) {
    return Arrays.stream(FIRST_WORDS).anyMatch(statement::startsWith);
  }

  public Result run(ParsedStatement statement) {
    ShellParser.CommandContext command = statement.command().orElseThrow(statement::syntaxError);
    Transactions transactions = state.transactions;
    if (command instanceof ShellParser.BeginContext begin) {
      transactions.begin(begin.ONLY() != null);
      return Result.NONE;
    }
    if (!transactions.isExplicit()) {
      throw new LakeException(
          ErrorCode.TRANSACTION_STATE, "Cannot commit or roll back: no transaction is active.");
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
}
