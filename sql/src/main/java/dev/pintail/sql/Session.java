package dev.pintail.sql;

import dev.pintail.Lake;
import dev.pintail.engine.duckdb.Progress;
import dev.pintail.engine.duckdb.Scope;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Settings;
import dev.pintail.sql.command.Commands;
import dev.pintail.sql.command.TransactionCommands;
import dev.pintail.sql.grammar.ShellLexer;
import dev.pintail.sql.query.UserStatement;
import dev.pintail.sql.session.Place;
import dev.pintail.sql.session.Result;
import dev.pintail.sql.session.SessionState;
import dev.pintail.sql.session.StatementRunner;
import dev.pintail.sql.session.Transactions;
import dev.pintail.sql.syntax.Parameter;
import dev.pintail.sql.syntax.ParsedStatement;
import dev.pintail.sql.syntax.Script;
import dev.pintail.sql.syntax.Tokens;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * Runs statements. Outside BEGIN and COMMIT, each is a transaction of its own. Every failure is a
 * {@link LakeException}. Calls from several threads take turns, except for {@link #cancel}.
 * Interrupting a thread cancels its statement.
 */
public final class Session implements AutoCloseable {
  /** The name under which {@link #useLake} attaches a lake. */
  public static final String LAKE = "lake";

  /** Failures that a stale view of the lake cannot have caused. */
  private static final Set<ErrorCode> FINAL_FAILURES =
      Set.of(ErrorCode.COMMIT_UNKNOWN, ErrorCode.CANCELLED, ErrorCode.STORAGE, ErrorCode.INTERNAL);

  private final SessionState state;
  private final Transactions transactions;
  private final StatementRunner runner;

  Session(SessionState state) {
    this.state = state;
    this.transactions = state.transactions;
    this.runner = new StatementRunner(state.engine::cancel);
  }

  /** Runs text that is exactly one statement. {@link Script} splits longer text. */
  public Result execute(String sql) {
    ParsedStatement statement;
    try {
      statement = Script.single(sql);
    } catch (OutOfMemoryError e) {
      throw StatementRunner.explain(e);
    }
    return execute(statement, List.of());
  }

  public synchronized Result execute(ParsedStatement statement, List<Parameter> parameters) {
    statement.requireParameters(parameters.size());
    return runner.here(
        () -> {
          if (TransactionCommands.handles(statement)) {
            return new TransactionCommands(state).run(statement);
          }
          if (statement.literalInsert().isPresent()) {
            OptionalLong inserted = tryLiteralInsert(statement, parameters);
            if (inserted.isPresent()) {
              return Result.changed(inserted.getAsLong());
            }
          }
          return aside(
              true,
              scope -> asUser(scope, statement, commands -> commands.run(statement, parameters)));
        });
  }

  /** Runs a query that a tool has written, so that no setting of the user's bends it. */
  public synchronized Result executeOwn(ParsedStatement query, List<Parameter> parameters) {
    return atomically(
        false,
        scope ->
            state
                .engine
                .settings()
                .withDefaults(() -> new Commands(state, scope).run(query, parameters)));
  }

  /**
   * Runs a statement that gives no rows once for each list of parameters. It succeeds or fails as a
   * whole, and the rows of an INSERT ... VALUES are written together.
   *
   * @return how many rows each run changed, or -1
   */
  public synchronized long[] executeBatch(ParsedStatement statement, List<List<Parameter>> batch) {
    batch.forEach(parameters -> statement.requireParameters(parameters.size()));
    return atomically(
        true, scope -> asUser(scope, statement, commands -> commands.runBatch(statement, batch)));
  }

  /**
   * The columns that a query would give, as a result with no rows; {@link Result#NONE} for any
   * other statement. Nothing is run.
   */
  public synchronized Result describe(ParsedStatement statement, List<Parameter> parameters) {
    return atomically(
        false,
        scope ->
            asUser(
                scope,
                statement,
                commands ->
                    commands.describe(
                        statement.bind(parameters.stream().map(Parameter::sql).toList()))));
  }

  /**
   * Attaches a lake as {@value #LAKE}, and makes it the current database.
   *
   * @param location what follows {@code ducklake:} in ATTACH
   * @param options those of ATTACH, under lower-case names
   */
  public synchronized Lake useLake(String location, Map<String, String> options) {
    return atomically(
        false,
        scope -> {
          Commands commands = new Commands(state, scope);
          Lake lake = commands.attachLake(location, LAKE, options).lake();
          commands.use(List.of(LAKE));
          return lake;
        });
  }

  public synchronized boolean inTransaction() {
    return runner.whenIdle(transactions::isExplicit);
  }

  public synchronized void begin(boolean readOnly) {
    here(() -> transactions.begin(readOnly));
  }

  /**
   * Commits the open transaction, if any. Unlike COMMIT, it fails if an earlier error means that
   * the transaction is rolled back instead.
   */
  public synchronized void commit() {
    here(
        () -> {
          state.forgetTemporaryNames();
          if (transactions.isAborted()) {
            transactions.rollback();
            throw Transactions.rolledBack();
          }
          transactions.commit();
        });
  }

  /** Rolls back the open transaction, if any. */
  public synchronized void rollback() {
    runner.tidy(
        () -> {
          state.forgetTemporaryNames();
          transactions.rollback();
        });
  }

  /** The database and schema in which unqualified names are created. */
  public synchronized Place currentPlace() {
    return state.searchPath.get(0);
  }

  /** Stops the running statement, if any. A commit that has begun is not interrupted. */
  public void cancel() {
    runner.cancel();
  }

  /** From now on, {@link #progress} also covers queries. */
  public synchronized void trackProgress() {
    here(
        () -> {
          state.beginStatement();
          state.engine.trackProgress();
        });
  }

  /** How far the current step of the running statement has come. It is for another thread. */
  public Optional<Progress> progress() {
    return state.engine.progress();
  }

  /**
   * The engine's own connection, for building arrays and structs and for asking what the dialect
   * supports. Do not run statements on it.
   */
  public Connection engineConnection() {
    return state.engine.jdbc();
  }

  /** Rolls back the open transaction, if any. */
  @Override
  public void close() {
    cancel();
    synchronized (this) {
      runner.tidy(state::close);
    }
  }

  private void here(Runnable work) {
    runner.here(
        () -> {
          work.run();
          return Result.NONE;
        });
  }

  private <T> T atomically(boolean repeatable, Function<Scope, T> work) {
    return runner.here(() -> aside(repeatable, work));
  }

  private <T> T aside(boolean repeatable, Function<Scope, T> work) {
    return runner.aside(
        () -> {
          try {
            return retrying(repeatable, work);
          } finally {
            state.pipes.forgetConsumed();
          }
        });
  }

  private <T> T asUser(Scope scope, ParsedStatement statement, Function<Commands, T> work) {
    try {
      return UserStatement.run(
          state, scope, statement, () -> work.apply(new Commands(state, scope)));
    } finally {
      if (isImport(statement)) {
        state.engine.settings().reassert();
      }
    }
  }

  /** IMPORT DATABASE has the engine run a script, which may hold SET. */
  private static boolean isImport(ParsedStatement statement) {
    return statement.startsWith(ShellLexer.WORD)
        && !statement.isQuery()
        && Names.same(Tokens.of(statement.sql()).get(0).getText(), "import");
  }

  /**
   * A statement that is its own transaction and meets a conflict is run again, on the lake as it
   * then is.
   */
  private <T> T retrying(boolean repeatable, Function<Scope, T> work) {
    beginStatement();
    Settings settings = state.shared.settings.current();
    for (int attempt = 0; ; attempt++) {
      try {
        return attempt(work);
      } catch (LakeException e) {
        if (e.code() != ErrorCode.CONFLICT
            || transactions.isExplicit()
            || !repeatable
            || attempt >= settings.maxRetries()) {
          throw e;
        }
        Cancellation.pause(attempt < 2 ? Duration.ZERO : settings.pauseAfter(attempt - 2));
      }
    }
  }

  private void beginStatement() {
    if (transactions.isAborted()) {
      throw new LakeException(
          ErrorCode.TRANSACTION_STATE, "Current transaction is aborted (please ROLLBACK).");
    }
    state.beginStatement();
  }

  /** Empty if nothing was done, because the statement needs the engine. */
  private OptionalLong tryLiteralInsert(ParsedStatement statement, List<Parameter> parameters) {
    beginStatement();
    return transactions.isExplicit()
        ? attemptInsert(scope -> new Commands(state, scope).tryInsert(statement, parameters))
        : tryPresumedInsert(statement, parameters);
  }

  /**
   * Saves a small commit its first request to the catalog. Empty if nothing was done, and the
   * statement must run on the lake as it is.
   */
  private OptionalLong tryPresumedInsert(ParsedStatement statement, List<Parameter> parameters) {
    transactions.presume();
    try {
      return attemptInsert(
          scope -> {
            OptionalLong inserted = new Commands(state, scope).tryInsert(statement, parameters);
            if (inserted.isEmpty() || !transactions.hasChangedAllItUsed()) {
              transactions.rollback();
              return OptionalLong.empty();
            }
            return inserted;
          });
    } catch (LakeException e) {
      if (FINAL_FAILURES.contains(e.code()) || e.code().isCatalogFailure()) {
        throw e;
      }
      return OptionalLong.empty();
    }
  }

  private OptionalLong attemptInsert(Function<Scope, OptionalLong> insert) {
    OptionalLong inserted = attempt(insert);
    if (inserted.isEmpty()) {
      // The statement goes on, and can still be stopped.
      Cancellation.current().endCommit();
    }
    return inserted;
  }

  private <T> T attempt(Function<Scope, T> work) {
    long revision = transactions.revision();
    Cancellation cancellation = Cancellation.current();
    boolean finishing = false;
    T result = null;
    try (Scope scope = state.engine.scope()) {
      try {
        result = work.apply(scope);
        // From here on the caller waits, so that it is never told "cancelled" of work that stays.
        cancellation.beginCommit();
        finishing = true;
        if (!transactions.isExplicit()) {
          transactions.commit();
        }
        return result;
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
        if (finishing) {
          cancellation.endCommit();
        }
        if (result instanceof Result rows) {
          rows.close();
        }
        throw transactions.statementFailed(
            StatementRunner.explain(e), result != null || transactions.revision() != revision);
      }
    }
  }
}
