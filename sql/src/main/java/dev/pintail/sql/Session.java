package dev.pintail.sql;

import dev.pintail.Lake;
import dev.pintail.engine.query.Progress;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.command.Commands;
import dev.pintail.sql.internal.session.Attempts;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.session.StatementRunner;
import dev.pintail.sql.internal.session.Transactions;
import dev.pintail.sql.internal.syntax.Parameter;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Script;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs statements. Outside BEGIN and COMMIT, each is a transaction of its own. Every failure is a
 * {@link LakeException}. Calls from several threads take turns, except for {@link #cancel}.
 * Interrupting a thread cancels its statement.
 */
public final class Session implements AutoCloseable {
  /** The name under which {@link #useLake} attaches a lake. */
  public static final String LAKE = "lake";

  private volatile Attempts current;

  /** Their results stay readable until the session closes. */
  private final List<Attempts> retired = new ArrayList<>();

  Session(SessionState state) {
    this.current = new Attempts(state);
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
    return attempts().execute(statement, parameters);
  }

  /** Runs a query that a tool has written, so that no setting of the user's bends it. */
  public synchronized Result executeOwn(ParsedStatement query, List<Parameter> parameters) {
    Attempts on = attempts();
    return on.atomically(
        false,
        scope ->
            on.state
                .engine
                .settings()
                .withDefaults(
                    () -> on.asUser(scope, query, commands -> commands.run(query, parameters))));
  }

  /**
   * Runs a statement that gives no rows once for each list of parameters. It succeeds or fails as a
   * whole, and the rows of an INSERT ... VALUES are written together.
   *
   * @return how many rows each run changed, or -1
   */
  public synchronized long[] executeBatch(ParsedStatement statement, List<List<Parameter>> batch) {
    batch.forEach(parameters -> statement.requireParameters(parameters.size()));
    Attempts on = attempts();
    return on.atomically(
        true,
        scope -> on.asUser(scope, statement, commands -> commands.runBatch(statement, batch)));
  }

  /**
   * The columns that a query would give, as a result with no rows; {@link Result#NONE} for any
   * other statement. Nothing is run.
   */
  public synchronized Result describe(ParsedStatement statement, List<Parameter> parameters) {
    Attempts on = attempts();
    return on.atomically(
        false,
        scope ->
            on.asUser(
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
    Attempts on = attempts();
    return on.atomically(
        false,
        scope -> {
          Commands commands = new Commands(on.state, scope);
          Lake lake = commands.attachLake(location, LAKE, options).lake();
          commands.use(List.of(LAKE));
          return lake;
        });
  }

  public synchronized boolean inTransaction() {
    Attempts on = attempts();
    return on.runner.whenIdle(on.state.transactions::isExplicit);
  }

  public synchronized void begin(boolean readOnly) {
    Attempts on = attempts();
    on.here(() -> on.state.transactions.begin(readOnly));
  }

  /**
   * Commits the open transaction, if any. Unlike COMMIT, it fails if an earlier error means that
   * the transaction is rolled back instead.
   */
  public synchronized void commit() {
    Attempts on = attempts();
    on.here(
        () -> {
          on.state.forgetTemporaryNames();
          if (on.state.transactions.isAborted()) {
            on.state.transactions.rollback();
            throw Transactions.rolledBack();
          }
          on.state.transactions.commit();
        });
  }

  /** Rolls back the open transaction, if any. */
  public synchronized void rollback() {
    Attempts on = attempts();
    on.runner.tidy(
        () -> {
          on.state.forgetTemporaryNames();
          on.state.transactions.rollback();
        });
  }

  /** The database and schema in which unqualified names are created. */
  public synchronized Place currentPlace() {
    return current.state.searchPath.get(0);
  }

  /** Stops the running statement, if any. A commit that has begun is not interrupted. */
  public void cancel() {
    current.runner.cancel();
  }

  /** From now on, {@link #progress} also covers queries. */
  public synchronized void trackProgress() {
    Attempts on = attempts();
    on.here(
        () -> {
          on.state.beginStatement();
          on.state.engine.trackProgress();
        });
  }

  /** How far the current step of the running statement has come. It is for another thread. */
  public Optional<Progress> progress() {
    return current.state.engine.progress();
  }

  /**
   * The engine's own connection, for building arrays and structs and for asking what the dialect
   * supports. Do not run statements on it.
   */
  public synchronized Connection engineConnection() {
    return attempts().state.engine.jdbc();
  }

  /** Rolls back the open transaction, if any. */
  @Override
  public void close() {
    cancel();
    synchronized (this) {
      retired.add(current);
      retired.forEach(used -> used.runner.tidy(used.state::close));
      retired.clear();
    }
  }

  private Attempts attempts() {
    current
        .successor()
        .ifPresent(
            next -> {
              retired.add(current);
              current = next;
            });
    return current;
  }
}
