package dev.pintail.engine.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.duckdb.RowsFunction;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The scratch objects that one statement's SQL refers to. They keep data out of SQL text, and go
 * when the scope closes.
 */
public final class Scope implements AutoCloseable {
  /** The names of scratch tables and variables start with this. */
  public static final String PREFIX = "__pintail_";

  private static final int MAX_LITERAL_LIST = 8;

  /** From a random start, so that no table or variable of a user's has such a name. */
  private static final AtomicLong NAMES =
      new AtomicLong(ThreadLocalRandom.current().nextLong(1L << 40, 1L << 60));

  public final DuckConnection connection;
  private final List<Long> handles = new ArrayList<>();
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();
  private final List<String> tidying = new ArrayList<>();
  private final Map<String, String> macros = new HashMap<>();
  private final List<Object> notes = new ArrayList<>();

  /** The bytes of remote files that the scans of this scope hold in the disk cache. */
  public long remoteBytes;

  Scope(DuckConnection connection) {
    this.connection = connection;
  }

  /** Runs a query into a temporary table, and returns its name. */
  public String materialize(String query) {
    return createTable("AS " + query);
  }

  /** A query over values in memory, with the fields' names and types. */
  public String select(RowSet rows) {
    return select(rows.fields(), rows.rows(), rows.rows().size());
  }

  /** The same for rows that are produced as DuckDB reads them. */
  public String select(
      List<Field> fields, Iterable<List<@Nullable Object>> rows, long expectedCount) {
    return RowsFunction.select(
        fields, handle(new RowsFunction.Source(fields, rows, expectedCount, connection)));
  }

  /**
   * Creates a temporary macro, and returns its name. {@code definition} is what follows the name in
   * CREATE MACRO.
   */
  public String macro(String hint, String definition, boolean returnsTable) {
    return macros.computeIfAbsent(
        Names.quote(hint) + definition,
        unused -> {
          String name = PREFIX + NAMES.incrementAndGet() + "_" + hint;
          connection.execute("CREATE TEMP MACRO " + Names.quote(name) + definition);
          tidying.add(
              "DROP MACRO " + (returnsTable ? "TABLE " : "") + "temp.main." + Names.quote(name));
          return name;
        });
  }

  /** Creates a temporary ENUM of a query's values, and returns its name. */
  public String enumeration(String query) {
    String name = PREFIX + NAMES.incrementAndGet();
    connection.execute("CREATE TEMP TYPE " + name + " AS ENUM (" + query + "\n)");
    tidying.add("DROP TYPE temp.main." + name);
    return name;
  }

  /** Keeps something that may help to explain a failure of the statement. */
  public void note(Object note) {
    notes.add(note);
  }

  public <T> List<T> notes(Class<T> kind) {
    return notes.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /**
   * Creates an empty temporary table, and returns its name. {@code columns} is what goes in the
   * brackets of CREATE TABLE.
   */
  public String table(String columns) {
    return createTable("(" + columns + ")");
  }

  private String createTable(String definition) {
    String name = "temp.main." + PREFIX + NAMES.incrementAndGet();
    connection.execute("CREATE TEMP TABLE " + name + " " + definition);
    tidying.add("DROP TABLE " + name);
    return name;
  }

  public long handle(Object object) {
    long handle = connection.database.handles.add(object);
    handles.add(handle);
    return handle;
  }

  /** An expression for a list that has one element for each text. */
  public String list(List<@Nullable String> texts, UnaryOperator<String> element) {
    if (texts.size() <= MAX_LITERAL_LIST) {
      return texts.stream()
          .map(text -> element.apply(DuckSql.literal(text)))
          .collect(joining(", ", "[", "]"));
    }
    String name = PREFIX + NAMES.incrementAndGet();
    connection.execute(
        "SET VARIABLE "
            + name
            + " = list_transform(CAST(? AS VARCHAR[]), lambda text: "
            + element.apply("text")
            + ")",
        (Object) texts.toArray(new String[0]));
    tidying.add("RESET VARIABLE " + name);
    return "getvariable('" + name + "')";
  }

  public void onClose(Runnable action) {
    closers.add(action);
  }

  @Override
  public void close() {
    handles.forEach(connection.database.handles::remove);
    tidying.forEach(connection::tidy);
    closers.forEach(Runnable::run);
  }
}
