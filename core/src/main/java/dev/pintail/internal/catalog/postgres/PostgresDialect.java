package dev.pintail.internal.catalog.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Fault;
import dev.pintail.internal.catalog.connection.Link;
import dev.pintail.internal.catalog.connection.Timeouts;
import dev.pintail.internal.catalog.connection.WriteQueue;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A catalog in a PostgreSQL schema. */
public final class PostgresDialect implements Dialect {
  private static final int MAX_NAME_BYTES = 63;
  private static final int MAX_COLUMNS = 1597;

  /** A row must fit in a page, beside its header and the inlined table's own columns. */
  private static final int MAX_ROW_BYTES = 8_000;

  private static final Set<String> SMALL_TYPES =
      Set.of("BOOLEAN", "SMALLINT", "INTEGER", "BIGINT", "REAL", "DOUBLE PRECISION");
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  /** "LAKE" in ASCII: the class of our advisory locks. */
  private static final int LOCK_CLASS = 0x4C414B45;

  /**
   * All that we depend on is set for one transaction only, since a pooler may give the next to
   * another server connection, and this one to another client. The time zone and the style of dates
   * are part of the login, which poolers keep track of.
   */
  private static final String SETTINGS =
      """
      set_config('search_path', ?, true), set_config('IntervalStyle', 'postgres', true),
      set_config('extra_float_digits', '3', true), set_config('jit', 'off', true),
      set_config('statement_timeout', '0', true), set_config('lock_timeout', '%s', true),
      set_config('idle_in_transaction_session_timeout', '%s', true),
      CASE WHEN current_setting('transaction_timeout', true) <> '0'
        THEN set_config('transaction_timeout', '0', true) END
      """;

  /**
   * A commit that a crash could undo would let cleanup delete files that are then in use again. A
   * standby would grant the lock, but cannot give out a transaction id. DuckDB does not take the
   * lock, and the key of the snapshot table keeps us apart from it. It is all one statement with
   * two columns, as each statement and column shows in the time of a small commit.
   */
  private static final String LOCK =
      """
      SELECT pg_postmaster_start_time(), num_nulls(%s,
        CASE WHEN current_setting('synchronous_commit') = 'off'
          THEN set_config('synchronous_commit', 'local', true) END,
        txid_current(), pg_advisory_xact_lock(%s, %s))
      """;

  private final PostgresAddress address;
  private final PostgresServers servers;
  private final String schema;
  private final String searchPath;
  private final Timeouts timeouts;
  private final WriteQueue writeQueue = new WriteQueue();
  private final String settings;
  private final String lock;
  private volatile PostgresEncoding encoding = PostgresEncoding.UNICODE;
  private volatile String lastServer = "";

  public PostgresDialect(String connection, LakeConfig config) {
    Map<String, String> parameters = new HashMap<>(config.catalogParameters());
    this.timeouts = Timeouts.takeFrom(parameters);
    this.address = PostgresAddress.parse(connection, parameters, System.getenv());
    this.servers = new PostgresServers(address, timeouts, !config.readOnly());
    this.schema = requireNonNullElse(config.metadataSchema(), "public");
    this.searchPath = Names.quote(schema);
    String local =
        SETTINGS.formatted(timeouts.lockRequest().toMillis(), timeouts.stall().toMillis());
    this.settings = "SELECT " + local;
    this.lock = LOCK.formatted(local, LOCK_CLASS, schema.hashCode());
  }

  @Override
  public CatalogKind kind() {
    return CatalogKind.POSTGRES;
  }

  @Override
  public Timeouts timeouts() {
    return timeouts;
  }

  @Override
  public String description() {
    return address.description();
  }

  @Override
  public String home() {
    return address.database() + "." + schema;
  }

  @Override
  public WriteQueue writeQueue() {
    return writeQueue;
  }

  @Override
  public Link connect() throws SQLException {
    Link link = servers.connect();
    encoding =
        PostgresEncoding.of(
            link.connection().unwrap(PGConnection.class).getParameterStatus("server_encoding"));
    return link;
  }

  @Override
  public void beginRead(CatalogSession session) {
    session.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    session.execute(settings, searchPath);
  }

  @Override
  public void beginWrite(CatalogSession session) {
    session.execute("BEGIN ISOLATION LEVEL READ COMMITTED");
    session.queryLater(lock, row -> lastServer = row.text(1), searchPath);
  }

  @Override
  public String lastServer() {
    return lastServer;
  }

  @Override
  public boolean isPortable(String text) {
    return text.indexOf('\0') < 0 && encoding.isPortable(text);
  }

  @Override
  public boolean pipelines() {
    return true;
  }

  @Override
  public Fault fault(SQLException e) {
    ServerErrorMessage answer = answerIn(e);
    // The key of that table is how we notice that DuckDB has committed.
    boolean lostRace =
        answer != null && "ducklake_snapshot".equals(answer.getTable()) && isCollision(e);
    return lostRace ? Fault.CONTENDED : Fault.ofState(e);
  }

  @Override
  public LakeException failure(SQLException e) {
    ServerErrorMessage answer = answerIn(e);
    return answer != null && "PreventCommandDuringRecovery".equals(answer.getRoutine())
        ? Fault.READ_ONLY.exception(
            description(), new SQLException("the server is a standby. Write to the primary.", e))
        : Dialect.super.failure(e);
  }

  @Override
  public Remedy remedy(SQLException e) {
    return switch (fault(e)) {
      case CONNECTION, CONNECTIONS -> Remedy.RECONNECT;
      case READ_ONLY -> Remedy.OTHER_SERVER;
      case LOCKED -> Remedy.WAIT;
      // The server's statement timeout still holds for the statement that lifts it.
      case CANCELLED -> Fault.says(e, "timeout") ? Remedy.WAIT : Remedy.NONE;
      default -> isCollision(e) ? Remedy.RETRY : Remedy.NONE;
    };
  }

  /** A pooler's own errors name no routine, and say nothing of what the server did. */
  @Override
  public Fate fate(SQLException e) {
    ServerErrorMessage answer = answerIn(e);
    boolean refused =
        answer != null && answer.getRoutine() != null && "ERROR".equals(answer.getSeverity());
    return refused && remedy(e) != Remedy.RECONNECT ? Fate.ROLLED_BACK : Fate.IN_DOUBT;
  }

  /**
   * A duplicate or null snapshot id, a table that a flush has dropped, a deadlock or a
   * serialization failure.
   */
  private static boolean isCollision(SQLException e) {
    return Set.of("23505", "23502", "42P01", "42P07", "40P01", "40001")
        .contains(String.valueOf(e.getSQLState()));
  }

  private static @Nullable ServerErrorMessage answerIn(SQLException e) {
    return e instanceof PSQLException known ? known.getServerErrorMessage() : null;
  }

  @Override
  public void createSchemaIfMissing(CatalogSession session) {
    // The right to create schemas is needed even where IF NOT EXISTS has nothing to do.
    if (!schema.equals("public") && session.finds("SELECT 1 WHERE current_schema() IS NULL")) {
      session.execute("CREATE SCHEMA IF NOT EXISTS " + searchPath);
    }
  }

  @Override
  public void requireUsableSchema(CatalogSession session) {
    session.forEach(
        """
        SELECT format('the role %I has no USAGE on the schema %I', current_user, nspname)
        FROM pg_namespace WHERE nspname = CAST(? AS name) AND NOT has_schema_privilege(oid, 'USAGE')
        """,
        row -> {
          throw ErrorCode.PERMISSION.error(
              "The catalog %s denied access: %s.", description(), row.text(1));
        },
        schema);
  }

  @Override
  public String tableNamesQuery() {
    return "SELECT c.relname AS name FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
        + " WHERE c.relkind = 'r' AND n.nspname = current_schema()";
  }

  @Override
  public String columnNamesQuery() {
    return """
    SELECT c.relname, a.attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
    WHERE c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
      AND c.relkind IN ('r', 'p') AND c.relname !~ '_[0-9]+$' AND a.attnum > 0 AND NOT a.attisdropped
    ORDER BY a.attnum
    """;
  }

  @Override
  public String inlinedType(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, DECIMAL, UUID, TIME, TIMETZ, INTERVAL -> type.sql();
      case INT8, INT16 -> "SMALLINT";
      case INT32, UINT8, UINT16, NULL -> "INTEGER";
      case INT64, UINT32 -> "BIGINT";
      case FLOAT32 -> "REAL";
      case FLOAT64 -> "DOUBLE PRECISION";
      case VARCHAR, JSON, BLOB, VARIANT -> "BYTEA";
      default -> "VARCHAR";
    };
  }

  @Override
  public boolean canHold(List<Column> columns) {
    return columns.size() <= MAX_COLUMNS
        && columns.stream()
            .map(Column::name)
            .noneMatch(
                name ->
                    name.getBytes(UTF_8).length > MAX_NAME_BYTES
                        || SYSTEM_COLUMNS.contains(Names.fold(name)));
  }

  @Override
  public boolean inlinesExactly(List<Column> columns) {
    // At most, with padding. A value is moved out of the row only if it is over 24 bytes.
    int rowBytes =
        columns.stream()
            .mapToInt(column -> SMALL_TYPES.contains(inlinedType(column.type())) ? 16 : 28)
            .sum();
    return rowBytes <= MAX_ROW_BYTES && Dialect.super.inlinesExactly(columns);
  }

  @Override
  public Object encode(Type type, Object value) {
    return switch (type.kind()) {
      case VARCHAR, JSON -> ((String) value).getBytes(UTF_8);
      case BLOB -> value;
      default -> ValueText.format(type, value);
    };
  }

  @Override
  public @Nullable Object decode(Type type, ResultSet row, int column) throws SQLException {
    return switch (type.kind()) {
      case BLOB, VARIANT -> row.getBytes(column);
      case VARCHAR, JSON -> {
        byte[] bytes = row.getBytes(column);
        yield bytes == null ? null : new String(bytes, UTF_8);
      }
      default -> Dialect.decodeText(type, encoding.asWritten(row.getString(column)));
    };
  }
}
