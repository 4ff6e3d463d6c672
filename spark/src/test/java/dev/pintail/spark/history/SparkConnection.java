package dev.pintail.spark.history;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A connection through which the model's runner drives Spark. Spark runs every statement outside a
 * transaction, which it does not have, so the embedded engine plays those as a rival. Both answer
 * each query, and the model gets the answer only if they agree.
 */
public final class SparkConnection {
  private final Connection embedded;
  private final SparkSession session;
  private final SparkDialect dialect;
  private final Function<Dataset<Row>, List<String>> texts;
  private boolean inTransaction;
  private long updateCount;

  private SparkConnection(
      Connection embedded, SparkSession session, Function<Dataset<Row>, List<String>> texts) {
    this.embedded = embedded;
    this.session = session;
    this.dialect = new SparkDialect(session);
    this.texts = texts;
  }

  /** {@code texts} prints rows as DuckDB does. */
  public static Connection open(
      Connection embedded, SparkSession session, Function<Dataset<Row>, List<String>> texts) {
    SparkConnection connection = new SparkConnection(embedded, session, texts);
    return proxy(
        Connection.class,
        (self, method, arguments) ->
            method.getName().equals("createStatement")
                ? connection.statement()
                : pass(embedded, method, arguments));
  }

  private Statement statement() throws SQLException {
    Statement real = embedded.createStatement();
    return proxy(
        Statement.class,
        (self, method, arguments) ->
            switch (method.getName()) {
              case "execute" -> execute(real, (String) arguments[0]);
              case "getUpdateCount" -> (int) updateCount;
              case "executeQuery" -> query(real, (String) arguments[0]);
              default -> pass(real, method, arguments);
            });
  }

  private boolean execute(Statement real, String sql) throws SQLException {
    if (inTransaction || sql.matches("(BEGIN|ROLLBACK|ATTACH|DETACH|SET)\\b.*")) {
      inTransaction = sql.equals("BEGIN") || (inTransaction && !sql.matches("COMMIT|ROLLBACK"));
      boolean hasRows = real.execute(sql);
      updateCount = real.getUpdateCount();
      return hasRows;
    }
    long before = number(real, "FROM lake.current_snapshot()");
    inSpark(dialect.statement(sql), Dataset::collectAsList);
    // Spark reports no count, so the feed gives it.
    Matcher change =
        Pattern.compile("(?:INSERT INTO|DELETE FROM|UPDATE|MERGE INTO|TRUNCATE) lake\\.(\\w+).*")
            .matcher(sql);
    long after = number(real, "FROM lake.current_snapshot()");
    updateCount =
        change.matches() && after > before
            ? number(
                real,
                "SELECT count(DISTINCT rowid) FROM lake.table_changes('%s', %d, %d)"
                    .formatted(change.group(1), after, after))
            : 0;
    return false;
  }

  private ResultSet query(Statement real, String sql) throws SQLException {
    if (!inTransaction && sql.matches("SELECT \\d+,.*") && !sql.contains("duckdb_tables()")) {
      Map<String, List<String>> expected = new HashMap<>();
      try (ResultSet rows = real.executeQuery(sql)) {
        while (rows.next()) {
          expected
              .computeIfAbsent(rows.getString(1), unused -> new ArrayList<>())
              .add(
                  (rows.getObject(2) == null
                          ? ""
                          : rows.getString(2) + "|" + rows.getString(3) + "|")
                      + rows.getString(4));
        }
      }
      for (String probe : sql.split(" UNION ALL ", -1)) {
        List<String> theirs =
            expected
                .getOrDefault(probe.substring("SELECT ".length(), probe.indexOf(',')), List.of())
                .stream()
                .sorted()
                .toList();
        List<String> ours = inSpark(dialect.query(probe), texts);
        if (!ours.equals(theirs)) {
          throw new SQLException(
              "For %s Spark gives %s, and the embedded engine %s"
                  .formatted(dialect.query(probe), ours, theirs));
        }
      }
    }
    return real.executeQuery(sql);
  }

  private <T> T inSpark(String sql, Function<Dataset<Row>, T> collect) throws SQLException {
    try {
      SparkSession.setActiveSession(session);
      return collect.apply(session.sql(sql));
    } catch (Exception e) {
      throw new SQLException("Spark failed on %s: %s".formatted(sql, e), e);
    }
  }

  private static long number(Statement statement, String sql) throws SQLException {
    try (ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getLong(1);
    }
  }

  private static <T> T proxy(Class<T> kind, InvocationHandler handler) {
    return kind.cast(
        Proxy.newProxyInstance(
            SparkConnection.class.getClassLoader(), new Class<?>[] {kind}, handler));
  }

  private static Object pass(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
