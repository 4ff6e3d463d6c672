package dev.pintail.jdbc.internal;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.Session;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Parameter;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import java.util.List;
import java.util.function.Supplier;

/**
 * Lays JDBC's auto-commit and read-only modes over a session, which knows only BEGIN, COMMIT and
 * ROLLBACK.
 */
final class TransactionMode {
  private final Session session;
  private final boolean alwaysReadOnly;
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;

  /** Whether the open transaction was begun for a statement that did not ask for one. */
  private volatile boolean implicit;

  /**
   * With {@code alwaysReadOnly}, a pool that resets the mode cannot undo what the URL asked for.
   */
  TransactionMode(Session session, boolean alwaysReadOnly) {
    this.session = session;
    this.alwaysReadOnly = alwaysReadOnly;
    this.readOnly = alwaysReadOnly;
  }

  Result execute(ParsedStatement statement, List<Parameter> parameters) {
    if (statement.startsWith(ShellLexer.BEGIN) || statement.startsWith(ShellLexer.START)) {
      return begin(statement, parameters);
    }
    return inTransaction(() -> session.execute(statement, parameters));
  }

  long[] executeBatch(ParsedStatement statement, List<List<Parameter>> batch) {
    return inTransaction(() -> session.executeBatch(statement, batch));
  }

  boolean autoCommit() {
    return autoCommit;
  }

  void setAutoCommit(boolean wanted) {
    if (wanted && !autoCommit) {
      session.commit();
    }
    autoCommit = wanted;
  }

  boolean readOnly() {
    return readOnly;
  }

  void setReadOnly(boolean wanted) {
    if (alwaysReadOnly) {
      return;
    }
    if (wanted != readOnly && session.inTransaction()) {
      throw new LakeException(
          ErrorCode.TRANSACTION_STATE,
          "The read-only mode cannot change during a transaction. Commit or roll back first.");
    }
    readOnly = wanted;
  }

  void commit() {
    requireTransaction();
    session.commit();
  }

  void rollback() {
    requireTransaction();
    session.rollback();
  }

  private void requireTransaction() {
    if (autoCommit && !session.inTransaction()) {
      throw new LakeException(
          ErrorCode.TRANSACTION_STATE,
          "There is no transaction to end, because auto-commit is on.");
    }
  }

  private Result begin(ParsedStatement statement, List<Parameter> parameters) {
    if (!session.inTransaction()) {
      implicit = false;
      session.execute(statement, parameters).close();
      if (readOnly) {
        // Whatever the statement asked for, the connection's mode wins.
        session.rollback();
        session.begin(true);
      }
      return Result.NONE;
    }
    // A script cannot know that the driver has begun for it. Its BEGIN adopts that transaction.
    if (implicit
        && statement.command().orElse(null) instanceof ShellParser.BeginContext begin
        && (readOnly || begin.ONLY() == null)) {
      implicit = false;
      return Result.NONE;
    }
    return session.execute(statement, parameters);
  }

  private <T> T inTransaction(Supplier<T> work) {
    if ((autoCommit && !readOnly) || session.inTransaction()) {
      return work.get();
    }
    session.begin(readOnly);
    implicit = true;
    if (!autoCommit) {
      return work.get();
    }
    // Only a transaction can be read-only, so the statement gets one of its own.
    try {
      T result = work.get();
      session.commit();
      return result;
    } finally {
      session.rollback();
    }
  }
}
