package dev.pintail.internal.catalog.connection;

import dev.pintail.model.CatalogKind;
import dev.pintail.model.Id;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One connection to the catalog. Where the database allows it, statements wait until an answer is
 * needed and then travel together.
 */
public final class CatalogSession {
  private static final int MAX_CACHED_STATEMENTS = 200;
  private static final int MAX_QUEUED_PARAMETERS = 10_000;
  private static final int MAX_QUEUED_STATEMENTS = 100;

  private final Dialect dialect;
  private final InstantSource clock;
  private final Link link;
  private final Connection connection;
  private final Map<List<String>, PreparedStatement> statements =
      new LinkedHashMap<>(16, 0.75f, true);
  private final List<Request> queue = new ArrayList<>();
  private int queuedParameters;

  /** A statement has failed, and with it the catalog transaction. */
  static final class Failure extends RuntimeException {
    final SQLException reason;

    Failure(SQLException reason) {
      super(reason);
      this.reason = reason;
    }
  }

  private static final class Request {
    final String sql;
    final List<@Nullable Object> parameters;
    final Row.Visitor visitor;
    boolean answered;

    Request(String sql, List<@Nullable Object> parameters, Row.Visitor visitor) {
      this.sql = sql;
      this.parameters = parameters;
      this.visitor = visitor;
    }
  }

  CatalogSession(
      Dialect dialect, InstantSource clock, Link link, UnaryOperator<Connection> wrapper) {
    this.dialect = dialect;
    this.clock = clock;
    this.link = link;
    this.connection = wrapper.apply(link.connection());
  }

  boolean isCurrent() {
    return link.isCurrent().getAsBoolean();
  }

  /** Whether every program would read this text back, as a bound of statistics must be. */
  public boolean isPortable(@Nullable String text) {
    return text == null || (text.indexOf('\0') < 0 && dialect.isPortable(text));
  }

  /** A bound of statistics, or null for unknown if it may not be what its writer meant. */
  public @Nullable String bound(@Nullable String text) {
    return isPortable(text) ? text : null;
  }

  /** The present, at the precision that the catalog keeps. */
  public Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MICROS);
  }

  public Dialect dialect() {
    return dialect;
  }

  public <T> List<T> query(String sql, Row.Mapper<T> mapper, @Nullable Object... parameters) {
    return queryLater(sql, mapper, parameters).get();
  }

  public void forEach(String sql, Row.Visitor visitor, @Nullable Object... parameters) {
    submit(new Request(sql, Arrays.asList(parameters), visitor));
    flush();
  }

  /** The row of a query that is sure to give one. */
  public <T> T one(String sql, Row.Mapper<T> mapper, @Nullable Object... parameters) {
    return query(sql, mapper, parameters).get(0);
  }

  /** The first column. */
  public List<String> texts(String sql, @Nullable Object... parameters) {
    return query(sql, row -> row.text(1), parameters);
  }

  /** The values of each key, in the order of the rows. */
  public <K, V> Map<K, List<V>> group(
      String sql, Row.Mapper<K> key, Row.Mapper<V> value, @Nullable Object... parameters) {
    Map<K, List<V>> groups = new HashMap<>();
    Row.Visitor add =
        row ->
            groups.computeIfAbsent(key.map(row), unused -> new ArrayList<>()).add(value.map(row));
    forEach(sql, add, parameters);
    return groups;
  }

  /** Whether the query gives any row. */
  public boolean finds(String sql, @Nullable Object... parameters) {
    return !query(sql, row -> true, parameters).isEmpty();
  }

  public <T> Supplier<List<T>> queryLater(
      String sql, Row.Mapper<T> mapper, @Nullable Object... parameters) {
    List<T> rows = new ArrayList<>();
    return fillLater(rows, sql, row -> rows.add(mapper.map(row)), parameters);
  }

  /** Gives the result once the visitor, which fills it, has seen every row. */
  public <T> Supplier<T> fillLater(
      T result, String sql, Row.Visitor visitor, @Nullable Object... parameters) {
    Request request = submit(new Request(sql, Arrays.asList(parameters), visitor));
    return () -> {
      if (!request.answered) {
        flush();
      }
      return result;
    };
  }

  public void execute(String sql, @Nullable Object... parameters) {
    executeWith(sql, Arrays.asList(parameters));
  }

  void executeWith(String sql, List<@Nullable Object> parameters) {
    submit(new Request(sql, parameters, row -> {}));
  }

  public boolean hasTable(String name) {
    return finds("SELECT name FROM (" + dialect.tableNamesQuery() + ") t WHERE name = ?", name);
  }

  public List<String> tableNames() {
    return texts(dialect.tableNamesQuery());
  }

  public List<String> columnNames(String table) {
    flush();
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("SELECT * FROM " + Names.quote(table) + " LIMIT 0")) {
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
        names.add(none.getMetaData().getColumnName(i));
      }
      return names;
    } catch (SQLException e) {
      throw new Failure(e);
    } finally {
      requireUndisturbed();
    }
  }

  /** Sends all that is waiting. */
  void flush() {
    if (queue.isEmpty()) {
      return;
    }
    List<Request> requests = List.copyOf(queue);
    discardQueue();
    List<String> sql = new ArrayList<>(requests.size());
    requests.forEach(request -> sql.add(request.sql));
    try {
      PreparedStatement statement = prepare(sql);
      int index = 0;
      for (Request request : requests) {
        for (Object parameter : request.parameters) {
          Object value = parameter instanceof Bound bound ? bound(bound.text()) : parameter;
          bind(statement, ++index, value);
        }
      }
      boolean hasRows = statement.execute();
      for (int i = 0; i < requests.size(); i++) {
        hasRows = i == 0 ? hasRows : statement.getMoreResults();
        if (hasRows) {
          try (ResultSet results = statement.getResultSet()) {
            Row row = new Row(results);
            while (results.next()) {
              requests.get(i).visitor.visit(row);
            }
          }
        }
        requests.get(i).answered = true;
      }
    } catch (SQLException e) {
      throw new Failure(e);
    } finally {
      requireUndisturbed();
    }
  }

  /** What was read while a writer changed the file means nothing, be it rows or an error. */
  private void requireUndisturbed() {
    if (link.unlocked() && !isCurrent()) {
      throw new Failure(new SQLTransientException("Its file changed while it was being read."));
    }
  }

  /** Ends the open transaction, and tells whether the connection can be used again. */
  boolean rollback() {
    discardQueue();
    try (Statement statement = connection.createStatement()) {
      statement.execute("ROLLBACK");
      if (dialect.kind() == CatalogKind.DUCKDB) {
        // Its prepared statements go on using a table whose creation has been rolled back.
        closeStatements();
      }
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /** The same after an error, which may have ended the transaction and spoilt a statement. */
  boolean reset() {
    rollback();
    try (Statement probe = connection.createStatement()) {
      closeStatements();
      // This fails if the transaction is still open.
      probe.execute("BEGIN");
      return rollback();
    } catch (SQLException e) {
      return false;
    }
  }

  void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(CatalogSession.class)
          .debug("Could not close a catalog connection", e);
    }
  }

  private void closeStatements() throws SQLException {
    for (PreparedStatement statement : statements.values()) {
      statement.close();
    }
    statements.clear();
  }

  private Request submit(Request request) {
    if (queuedParameters + request.parameters.size() > MAX_QUEUED_PARAMETERS
        || queue.size() >= MAX_QUEUED_STATEMENTS) {
      flush();
    }
    queue.add(request);
    queuedParameters += request.parameters.size();
    if (!dialect.pipelines()) {
      flush();
    }
    return request;
  }

  private void discardQueue() {
    queue.clear();
    queuedParameters = 0;
  }

  private PreparedStatement prepare(List<String> sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      if (statements.size() >= MAX_CACHED_STATEMENTS) {
        Iterator<PreparedStatement> eldest = statements.values().iterator();
        eldest.next().close();
        eldest.remove();
      }
      statement = connection.prepareStatement(String.join(";", sql));
      statements.put(sql, statement);
    }
    return statement;
  }

  private static void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value == null) {
      statement.setNull(index, Types.OTHER);
    } else if (value instanceof String text) {
      statement.setString(index, text);
    } else if (value instanceof Long number) {
      statement.setLong(index, number);
    } else if (value instanceof Id id) {
      statement.setLong(index, id.value());
    } else if (value instanceof Instant) {
      statement.setString(index, ValueText.format(Type.TIMESTAMPTZ, value));
    } else if (value instanceof UUID) {
      statement.setString(index, value.toString());
    } else {
      statement.setObject(index, value);
    }
  }
}
