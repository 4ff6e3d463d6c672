package dev.pintail.internal.catalog.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Fault;
import dev.pintail.internal.catalog.connection.Link;
import dev.pintail.internal.catalog.connection.Timeouts;
import dev.pintail.internal.catalog.embedded.CatalogFile;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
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
import java.util.Optional;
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
  public Optional<CatalogFile> file() {
    return Optional.empty();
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
  public boolean isTransient(SQLException e) {
    // A duplicate or null snapshot id, a table that a flush has dropped, a deadlock or a
    // serialization failure.
    return Set.of("23505", "23502", "42P01", "42P07", "40P01", "40001")
        .contains(String.valueOf(e.getSQLState()));
  }

  @Override
  public Fault fault(SQLException e) {
    ServerErrorMessage answer = answerIn(e);
    // The key of that table is how we notice that DuckDB has committed.
    boolean lostRace =
        answer != null && "ducklake_snapshot".equals(answer.getTable()) && isTransient(e);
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

  /** The server's statement timeout still holds for the statement that lifts it. */
  @Override
  public boolean isPauseInWait(SQLException e) {
    return fault(e) == Fault.LOCKED
        || (fault(e) == Fault.CANCELLED && String.valueOf(e.getMessage()).contains("timeout"));
  }

  @Override
  public boolean isWrongServer(SQLException e) {
    return fault(e) == Fault.READ_ONLY;
  }

  /** A pooler's own errors name no routine, and say nothing of what the server did. */
  @Override
  public boolean provesRollback(SQLException e) {
    ServerErrorMessage answer = answerIn(e);
    return answer != null
        && answer.getRoutine() != null
        && "ERROR".equals(answer.getSeverity())
        && !isDisconnect(e);
  }

  @Override
  public boolean isDisconnect(SQLException e) {
    return fault(e) == Fault.CONNECTION || fault(e) == Fault.CONNECTIONS;
  }

  private static @Nullable ServerErrorMessage answerIn(SQLException e) {
    return e instanceof PSQLException known ? known.getServerErrorMessage() : null;
  }

  @Override
  public List<String> createNamespace() {
    return schema.equals("public")
        ? List.of()
        : List.of("CREATE SCHEMA IF NOT EXISTS " + Names.quote(schema));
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
  public String metadataType(Type type) {
    return type.sql();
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
