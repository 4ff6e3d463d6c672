package dev.pintail.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.ValueText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** A catalog in a PostgreSQL schema. */
final class PostgresDialect implements Dialect {
  private static final int MAX_NAME_BYTES = 63;
  private static final int MAX_COLUMNS = 1597;
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  /** "LAKE" in ASCII: the class of our advisory locks. */
  private static final int LOCK_CLASS = 0x4C414B45;

  private final PostgresAddress address;
  private final String schema;
  private final Timeouts timeouts;
  private final List<String> beginWrite;

  PostgresDialect(String connection, LakeConfig config) {
    Map<String, String> parameters = new HashMap<>(config.catalogParameters());
    this.timeouts = Timeouts.takeFrom(parameters);
    this.address = PostgresAddress.parse(connection, parameters, System.getenv());
    this.schema = requireNonNullElse(config.metadataSchema(), "public");
    // DuckDB does not take this lock. The key of the snapshot table keeps us apart from it.
    this.beginWrite =
        List.of(
            "BEGIN ISOLATION LEVEL READ COMMITTED",
            "SELECT pg_advisory_xact_lock(" + LOCK_CLASS + ", " + schema.hashCode() + ")");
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
  public Connection connect() throws SQLException {
    PGSimpleDataSource source = address.dataSource();
    // Values travel in their text form both ways, and the server casts them to the column's type.
    source.setStringType("unspecified");
    source.setBinaryTransfer(false);
    source.setPrepareThreshold(2);
    source.setTcpKeepAlive(true);
    // A network can drop a reply in silence, and keep-alive takes hours to notice.
    source.setSocketTimeout((int) timeouts.reply().toSeconds() + 1);
    source.setLogServerErrorDetail(false);
    Connection connection = source.getConnection();
    // The idle timeout ends a stalled writer's hold on the lock.
    try (PreparedStatement setup =
        connection.prepareStatement(
            """
            SELECT set_config('search_path', ?, false), set_config('TimeZone', 'UTC', false),
              set_config('IntervalStyle', 'postgres', false), set_config('jit', 'off', false),
              set_config('lock_timeout', ?, false), set_config('idle_in_transaction_session_timeout', ?, false)
            """)) {
      setup.setString(1, Names.quote(schema));
      setup.setString(2, Long.toString(timeouts.lock().toMillis()));
      setup.setString(3, Long.toString(timeouts.stall().toMillis()));
      setup.execute();
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public String beginRead() {
    return "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
  }

  @Override
  public List<String> beginWrite() {
    return beginWrite;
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
  public boolean isLockTimeout(SQLException e) {
    return "55P03".equals(e.getSQLState());
  }

  @Override
  public boolean isDisconnect(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    return state.startsWith("08") || state.startsWith("57P") || state.equals("25P03");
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
      default -> Dialect.decodeText(type, row.getString(column));
    };
  }
}
