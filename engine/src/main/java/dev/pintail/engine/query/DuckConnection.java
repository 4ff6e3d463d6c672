package dev.pintail.engine.query;

import dev.pintail.engine.internal.duckdb.DeepValues;
import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.internal.duckdb.EngineErrors;
import dev.pintail.engine.internal.duckdb.NativeInterrupt;
import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One session of the embedded DuckDB. It is for one thread at a time, except for {@link #cancel}.
 */
public final class DuckConnection implements AutoCloseable {
  /** Reads the current row of a result. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Takes the current row of a result. */
  public interface RowConsumer {
    void accept(ResultSet row) throws SQLException;
  }

  public final DuckDb database;
  public final DuckDBConnection jdbc;
  private final Map<String, PreparedStatement> calls = new HashMap<>();
  private volatile @Nullable Statement running;
  private final ConnectionSettings settings = new ConnectionSettings(this);
  private volatile boolean cancelled;

  /** Guards {@link #calling}, so that an interrupt reaches no other call than the one meant. */
  private final Object interrupts = new Object();

  private boolean calling;
  private boolean bindsOnce;
  private boolean inTransaction;
  private boolean aborted;
  private volatile @Nullable Progress reported;

  /** What Java code that DuckDB called has thrown. DuckDB passes on only its text. */
  public volatile @Nullable RuntimeException callbackFailure;

  /** The remote files that open scopes are reading from the disk cache. */
  public final Set<LocalFiles> cachedFiles = ConcurrentHashMap.newKeySet();

  public DuckConnection(DuckDb database, DuckDBConnection jdbc) {
    this.database = database;
    this.jdbc = jdbc;
  }

  public ConnectionSettings settings() {
    return settings;
  }

  /** Starts a scope for the scratch objects of one statement. */
  public Scope scope() {
    return new Scope(this);
  }

  /**
   * Runs a statement. The caller closes it. Its result is complete, and stays readable while others
   * run.
   */
  public Statement run(String sql, Object... parameters) {
    boolean direct = bindsOnce && parameters.length == 0;
    Statement statement = null;
    try {
      Statement created = direct ? jdbc.createStatement() : prepare(sql);
      statement = created;
      running = created;
      cancellably(
          () -> direct ? created.execute(sql) : execute((PreparedStatement) created, parameters));
      statement = null;
      return created;
    } catch (SQLException e) {
      RuntimeException own = callbackFailure;
      LakeException failure = translate(e, sql);
      throw own != null ? own : failure;
    } finally {
      closeQuietly(statement);
      running = null;
      callbackFailure = null;
    }
  }

  /**
   * Does work whose queries, if {@code orderIsSettled}, are not prepared first. That saves binding
   * and optimizing each twice, but makes the groups of even a small table come in a varying order.
   */
  public <T> T quickly(boolean orderIsSettled, Supplier<T> work) {
    boolean before = bindsOnce;
    bindsOnce = orderIsSettled;
    try {
      return work.get();
    } finally {
      bindsOnce = before;
    }
  }

  /** Runs a statement, and returns how many rows it changed. */
  public long execute(String sql, Object... parameters) {
    try (Statement statement = run(sql, parameters)) {
      return statement.getLargeUpdateCount();
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  public void forEachRow(String sql, RowConsumer consumer, Object... parameters) {
    try (Statement statement = run(sql, parameters);
        ResultSet rows = statement.getResultSet()) {
      while (rows.next()) {
        checkCancelled();
        consumer.accept(rows);
      }
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  public <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) {
    List<T> values = new ArrayList<>();
    forEachRow(sql, row -> values.add(reader.read(row)), parameters);
    return values;
  }

  /** The first column of the first row, as text. */
  public @Nullable String text(String sql, Object... parameters) {
    List<Optional<String>> rows =
        query(sql, row -> Optional.ofNullable(row.getString(1)), parameters);
    return rows.isEmpty() ? null : rows.get(0).orElse(null);
  }

  /**
   * Calls a function from text to text. Its statement stays prepared, which saves most of the time.
   */
  public String call(String function, String argument) {
    try {
      PreparedStatement statement = calls.get(function);
      // The driver closes a statement that fails.
      if (statement == null || statement.isClosed()) {
        statement =
            jdbc.prepareStatement("SELECT system.main." + function + "(CAST(? AS VARCHAR))");
        calls.put(function, statement);
      }
      statement.setString(1, argument);
      try (ResultSet row = cancellably(statement::executeQuery)) {
        row.next();
        return row.getString(1);
      }
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  public long number(String sql) {
    return query(sql, row -> row.getLong(1)).get(0);
  }

  /** The names and DuckDB types of a query's columns, without running it. */
  public List<Map.Entry<String, String>> describe(String query) {
    try (PreparedStatement statement = cancellably(() -> jdbc.prepareStatement(query))) {
      ResultSetMetaData columns = statement.getMetaData();
      List<Map.Entry<String, String>> described = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        described.add(Map.entry(columns.getColumnName(i), columns.getColumnTypeName(i)));
      }
      return described;
    } catch (SQLException e) {
      throw translate(e, query);
    }
  }

  /** Stops the running statement, and fails all others until {@link #resume}. */
  public void cancel() {
    cancelled = true;
    synchronized (interrupts) {
      if (calling) {
        NativeInterrupt.send(jdbc);
      }
    }
  }

  /** Makes the engine measure its queries for {@link #progress}. */
  public void trackProgress() {
    settings.set("enable_progress_bar_print", "false");
    settings.set("enable_progress_bar", "true");
  }

  /** Tells how far work outside the engine has come or, with null, that it has ended. */
  public void report(@Nullable Progress progress) {
    reported = progress;
  }

  /** For another thread. Empty if nothing that can be measured is running. */
  public Optional<Progress> progress() {
    Progress own = reported;
    if (own != null || !(running instanceof DuckDBPreparedStatement statement)) {
      return Optional.ofNullable(own);
    }
    try {
      return Optional.ofNullable(statement.getQueryProgress())
          .filter(query -> query.getPercentage() > 0)
          .map(query -> new Progress("", query.getPercentage() / 100));
    } catch (SQLException finishedMeanwhile) {
      return Optional.empty();
    }
  }

  public void resume() {
    reported = null;
    cancelled = false;
    aborted = false;
  }

  public void checkCancelled() {
    if (cancelled || Cancellation.isRequested()) {
      throw Cancellation.failure();
    }
  }

  public void begin(boolean readOnly) {
    execute(readOnly ? "BEGIN READ ONLY" : "BEGIN");
    inTransaction = true;
  }

  public void rollback() {
    inTransaction = false;
    aborted = false;
    tidy("ROLLBACK");
  }

  /** Commits the engine's transaction, even after a cancel. */
  public void commit() {
    inTransaction = false;
    try (Statement statement = jdbc.createStatement()) {
      statement.execute("COMMIT");
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  /**
   * Takes the one database, besides the temporary one, that the engine lets a transaction change.
   * It fails if another has been changed, as will any later change to another.
   */
  public void forbidOtherDatabases() {
    execute("CREATE SCHEMA IF NOT EXISTS %s.main".formatted(database.lakeStandIn()));
  }

  /** Runs a statement that only tidies up: even after a cancel, and without failing. */
  public void tidy(String sql) {
    try (Statement statement = jdbc.createStatement()) {
      statement.execute(sql);
    } catch (SQLException transactionWasAborted) {
      LoggerFactory.getLogger(DuckConnection.class)
          .debug("Could not tidy up", transactionWasAborted);
    }
  }

  /**
   * False if, since {@link #resume}, an error may have left the transaction half changed. The
   * engine would go on with it: the setting that keeps its database alive does the same for
   * transactions.
   */
  public boolean isUsable() {
    return !aborted;
  }

  /** The driver's own connection, for building parameter values and describing the engine. */
  public Connection jdbc() {
    return jdbc;
  }

  @Override
  public void close() {
    try {
      jdbc.close();
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  /** The driver cannot fetch a deep variant, so a query that gives variants checks them. */
  private PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement plain = cancellably(() -> jdbc.prepareStatement(sql));
    String checked = DeepValues.checkedResult(sql, plain.getMetaData()).orElse(null);
    if (checked == null) {
      return plain;
    }
    try (plain) {
      return cancellably(() -> jdbc.prepareStatement(checked));
    } catch (SQLException cannotBeASubquery) {
      return cancellably(() -> jdbc.prepareStatement(sql));
    }
  }

  private <T> T cancellably(Cancellation.Call<T, SQLException> call) throws SQLException {
    setCalling(true);
    try {
      checkCancelled();
      return Cancellation.waking(this::cancel, call);
    } finally {
      setCalling(false);
    }
  }

  private void setCalling(boolean value) {
    synchronized (interrupts) {
      calling = value;
    }
  }

  private boolean execute(PreparedStatement statement, Object[] parameters) throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(
          i + 1,
          parameters[i] instanceof String[] texts
              ? jdbc.createArrayOf("VARCHAR", texts)
              : parameters[i]);
    }
    return statement.execute();
  }

  private LakeException translate(SQLException e, String sql) {
    String message = String.valueOf(e.getMessage());
    for (LocalFiles files : cachedFiles) {
      message = files.withStoredPaths(message);
    }
    LakeException failure = EngineErrors.translate(new SQLException(message, e), sql);
    aborted |= inTransaction && !leavesNoTrace(failure);
    return DeepValues.explain(failure);
  }

  private static boolean leavesNoTrace(LakeException failure) {
    return failure.code() == ErrorCode.SYNTAX
        || failure.code() == ErrorCode.NOT_FOUND
        || failure.code() == ErrorCode.ALREADY_EXISTS
        || failure.getMessage().startsWith("Binder Error");
  }

  private static void closeQuietly(@Nullable Statement statement) {
    try {
      if (statement != null) {
        statement.close();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(DuckConnection.class).debug("Could not close a failed statement", e);
    }
  }
}
