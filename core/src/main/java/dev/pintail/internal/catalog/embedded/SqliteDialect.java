package dev.pintail.internal.catalog.embedded;

import static dev.pintail.internal.catalog.connection.Fault.says;

import dev.pintail.internal.catalog.LakeSetup;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Fault;
import dev.pintail.internal.catalog.connection.Link;
import dev.pintail.model.Cancellation;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** A catalog in a SQLite file, which several processes may share. */
final class SqliteDialect extends EmbeddedDialect {
  private static final int MAX_COLUMNS = 1997;
  private static final int CONNECT_ATTEMPTS = 20;

  private final SqliteFiles files;

  private final boolean readOnly;

  private final Duration busyTimeout;
  private volatile @Nullable String journalModeToSet;

  SqliteDialect(CatalogFile file, OpenFile shared, LakeConfig config) {
    super(CatalogKind.SQLITE, file, shared, SqliteFiles.isWritable(shared.identity), config);
    if (config.metadataSchema() != null && !Names.same(config.metadataSchema(), Schema.MAIN)) {
      throw ErrorCode.UNSUPPORTED.error(
          "METADATA_SCHEMA is not supported on SQLite, which has no schemas. Use one file for each"
              + " lake.");
    }

    String journalMode = parameters.remove("journal_mode");
    String timeout = parameters.remove("busy_timeout");

    LakeSetup.rejectUnknown(parameters.keySet(), CatalogKind.SQLITE);
    if (journalMode != null
        && !List.of("wal", "delete", "truncate", "persist").contains(Names.fold(journalMode))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The journal mode must be WAL, DELETE, TRUNCATE or PERSIST, not '%s'.", journalMode);
    }
    if (timeout != null && !timeout.matches("\\d{1,9}")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The busy timeout must be a number of milliseconds, not '%s'.", timeout);
    }

    this.files = new SqliteFiles(description(), shared.identity);

    this.readOnly = config.readOnly() || !writable;
    this.busyTimeout =
        timeout == null ? timeouts().lock() : Duration.ofMillis(Long.parseLong(timeout));
    // A write-ahead log needs one fsync for a commit, and lets readers work beside a writer.
    boolean isNew = file.path().toFile().length() == 0;
    this.journalModeToSet = readOnly ? null : journalMode == null && isNew ? "wal" : journalMode;
  }

  @Override
  public Link connect() throws SQLException {
    for (int attempt = 1; ; attempt++) {
      SqliteFiles.AtRest atRest = files.atRest();
      try {
        return connect(atRest);
      } catch (SQLException e) {
        // The owner may be making or removing the log just now.
        if (files.mayMakeFiles() || attempt == CONNECT_ATTEMPTS) {
          throw e;
        }
        LockSupport.parkNanos(attempt * 1_000_000L);
      }
    }
  }

  private Link connect(SqliteFiles.@Nullable AtRest atRest) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(readOnly || atRest != null);
    config.setGetGeneratedKeys(false);
    // As a URI, so that a question mark in the path is not taken for the start of options.
    String uri = file.path().toUri() + (atRest == null ? "" : atRest.uriQuery());
    Connection connection = config.createConnection("jdbc:sqlite:" + uri);
    try (Statement statement = connection.createStatement()) {
      if (atRest != null) {
        if (atRest.hasLog()) {
          statement.execute("PRAGMA locking_mode = EXCLUSIVE");
        }
        return new Link(connection, atRest::isUnchanged, true);
      }
      BusyHandler.setHandler(connection, new Polling());
      statement.execute("PRAGMA synchronous = FULL");
      String mode = journalModeToSet;
      if (mode != null) {
        statement.execute("PRAGMA journal_mode = " + mode);
        journalModeToSet = null;
      }
      statement.execute("PRAGMA schema_version");
      return files.link(connection);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /**
   * SQLite's own handler sleeps ever longer, so that the writer that has waited most is the least
   * likely to get in.
   */
  private final class Polling extends BusyHandler {
    private long waitingSince;

    @Override
    protected int callback(int earlierCalls) {
      if (earlierCalls == 0) {
        waitingSince = System.nanoTime();
      }
      long waited = System.nanoTime() - waitingSince;
      if (waited > busyTimeout.toNanos() || Cancellation.isRequested()) {
        return 0;
      }
      // Asking more often than this takes the processor from the writer that has the lock.
      boolean overdue = waited > 50_000_000 && waited < 2_000_000_000;
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(overdue ? 2_000_000 : 6_000_000));
      return 1;
    }
  }

  @Override
  public void beginWrite(CatalogSession session) {
    session.execute("BEGIN IMMEDIATE");
  }

  @Override
  public Fault fault(SQLException e) {
    if (!(e instanceof SQLiteException)) {
      return Fault.ofState(e);
    }
    return switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff)) {
      case SQLITE_BUSY, SQLITE_LOCKED -> Fault.LOCKED;
      case SQLITE_PERM, SQLITE_AUTH, SQLITE_CANTOPEN -> Fault.PERMISSION;
      case SQLITE_READONLY -> Fault.READ_ONLY;
      case SQLITE_INTERRUPT -> Fault.CANCELLED;
      case SQLITE_FULL -> Fault.DISK_FULL;
      case SQLITE_NOMEM, SQLITE_TOOBIG, SQLITE_NOLFS -> Fault.LIMIT;
      case SQLITE_IOERR -> Fault.IO;
      case SQLITE_CORRUPT, SQLITE_NOTADB -> Fault.CORRUPT;
      case SQLITE_CONSTRAINT -> Fault.CONSTRAINT;
      case SQLITE_MISMATCH -> Fault.VALUE;
      default -> says(e, "too many ", "too large") ? Fault.LIMIT : Fault.OTHER;
    };
  }

  @Override
  public Remedy remedy(SQLException e) {
    if (e instanceof SQLTransientException) {
      return Remedy.WAIT;
    }
    // A reader that cannot repair the log's index has to wait for a writer that can.
    return fault(e) == Fault.LOCKED || has(e, SQLiteErrorCode.SQLITE_READONLY_RECOVERY)
        ? Remedy.RETRY
        : Remedy.NONE;
  }

  /** An unsynced commit is in the log, where recovery finds it unless a later one overwrites it. */
  @Override
  public Fate fate(SQLException e) {
    return has(e, SQLiteErrorCode.SQLITE_IOERR_FSYNC) ? Fate.MAY_COMMIT_LATER : Fate.IN_DOUBT;
  }

  private static boolean has(SQLException e, SQLiteErrorCode code) {
    return e instanceof SQLiteException known && known.getResultCode() == code;
  }

  @Override
  public String tableNamesQuery() {
    return "SELECT name FROM sqlite_master WHERE type = 'table'";
  }

  @Override
  public String columnNamesQuery() {
    return """
    SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.name GLOB 'ducklake_*[a-z]' ORDER BY c.cid
    """;
  }

  @Override
  public String metadataType(Type type) {
    return inlinedType(type);
  }

  @Override
  public String inlinedType(Type type) {
    if (type.kind() == TypeKind.BLOB || type.kind() == TypeKind.VARIANT) {
      return "BLOB";
    }
    return isStoredAsInteger(type.kind()) ? "BIGINT" : "VARCHAR";
  }

  @Override
  public boolean canHold(List<Column> columns) {
    return columns.size() <= MAX_COLUMNS;
  }

  @Override
  public Object encode(Type type, Object value) {
    return isStoredAsInteger(type.kind()) || value instanceof byte[]
        ? value
        : ValueText.format(type, value);
  }

  @Override
  public @Nullable Object decode(Type type, ResultSet row, int column) throws SQLException {
    boolean binary = type.kind() == TypeKind.BLOB || type.kind() == TypeKind.VARIANT;
    return binary ? row.getBytes(column) : Dialect.decodeText(type, row.getString(column));
  }

  private static boolean isStoredAsInteger(TypeKind kind) {
    return kind == TypeKind.BOOLEAN
        || kind == TypeKind.NULL
        || (kind.isInteger() && kind.integerBits() <= 64 && kind != TypeKind.UINT64);
  }
}
