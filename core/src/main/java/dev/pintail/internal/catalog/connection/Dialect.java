package dev.pintail.internal.catalog.connection;

import dev.pintail.internal.catalog.embedded.CatalogFile;
import dev.pintail.internal.catalog.embedded.DuckDbDialect;
import dev.pintail.internal.catalog.embedded.SqliteDialect;
import dev.pintail.internal.catalog.postgres.PostgresDialect;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that differs between the catalog databases. */
public interface Dialect extends AutoCloseable {
  /** Chooses the dialect by the prefix of the location. */
  static Dialect open(LakeConfig config) {
    String location = config.location();
    int colon = location.indexOf(':');
    String prefix = colon < 0 ? "" : Names.fold(location.substring(0, colon));
    String rest = location.substring(colon + 1);
    return switch (prefix) {
      case "sqlite", "sqlite3" -> new SqliteDialect(CatalogFile.of(rest, config), config);
      case "postgres", "postgresql" ->
          new PostgresDialect(rest.startsWith("//") ? location : rest, config);
      case "duckdb" -> new DuckDbDialect(CatalogFile.of(rest, config), config);
      case "mysql", "quack", "md", "motherduck" ->
          throw new LakeException(
              ErrorCode.UNSUPPORTED,
              "A %s catalog is not supported. Use sqlite:, postgres: or a DuckDB file."
                  .formatted(prefix));
      default -> {
        if (prefix.matches("[a-z][a-z0-9+]+") && !location.equals(CatalogFile.IN_MEMORY)) {
          // What follows may hold a password, which must not end up in a file's name.
          throw new LakeException(
              ErrorCode.INVALID_ARGUMENT,
              "Unknown kind of catalog \"%s:\". Use sqlite:, postgres: or duckdb:."
                  .formatted(prefix));
        }
        CatalogFile file = CatalogFile.of(location, config);
        yield file.holdsSqlite()
            ? new SqliteDialect(file, config)
            : new DuckDbDialect(file, config);
      }
    };
  }

  CatalogKind kind();

  Timeouts timeouts();

  /** Names the database in messages. It holds no secret. */
  String description();

  /** Tells the database from a copy of it, however it is reached. */
  default String home() {
    return CatalogFile.identity(file().orElseThrow().path()).toString();
  }

  /** The file of an embedded database. */
  Optional<CatalogFile> file();

  /** A connection in auto-commit mode. */
  Link connect() throws SQLException;

  /**
   * Starts a transaction in which all reads see one state, and the metadata tables need no
   * qualifier.
   */
  default void beginRead(CatalogSession session) {
    session.execute("BEGIN");
  }

  /** Starts a transaction that holds the lake's write lock among processes. */
  void beginWrite(CatalogSession session);

  /** Names the server that last gave the write lock. A restart or a failover changes it. */
  default String lastServer() {
    return "";
  }

  /** Fails if it is plain that this user cannot write. */
  default void requireWritable() {}

  /** Fails if what is open is no longer the catalog at its location, and cannot be opened anew. */
  default void requireInPlace() {}

  /** Whether every program would read this text back from a text column. */
  default boolean isPortable(String text) {
    return true;
  }

  /** Whether no other process can write while this one has the database open. */
  default boolean isExclusive() {
    return false;
  }

  /** Whether several statements can travel in one request. */
  default boolean pipelines() {
    return false;
  }

  /** Whether the same work may succeed if it is tried again. */
  boolean isTransient(SQLException e);

  Fault fault(SQLException e);

  default LakeException failure(SQLException e) {
    return fault(e).exception(description(), e);
  }

  /** Whether one of the short waits has ended that make up a long wait for a lock. */
  default boolean isPauseInWait(SQLException e) {
    return false;
  }

  /** Whether a new connection may find a server that can do what this one cannot. */
  default boolean isWrongServer(SQLException e) {
    return false;
  }

  /** Whether the database has answered that the transaction failed, so that it cannot commit. */
  default boolean provesRollback(SQLException e) {
    return false;
  }

  /** Whether the connection is gone, so that the fate of its last request is unknown. */
  default boolean isDisconnect(SQLException e) {
    return false;
  }

  /** Whether a connection is worth keeping after an error, as a full disk would allow no other. */
  default boolean needsSpaceToConnect() {
    return false;
  }

  /** Whether a commit that failed like this, and is not there now, could still turn up. */
  default boolean mayCommitLater(SQLException e) {
    return false;
  }

  /** What must exist before the metadata tables can be created. */
  default List<String> createNamespace() {
    return List.of();
  }

  /** Selects the names of the tables in the metadata schema, as {@code name}. */
  String tableNamesQuery();

  /** Selects the table and the name of each column of the format's fixed tables, in order. */
  String columnNamesQuery();

  String metadataType(Type type);

  /** The declared type of an inlined column. */
  String inlinedType(Type type);

  /** Whether the database can have an inlined table with these columns. */
  boolean canHold(List<Column> columns);

  /** Whether values of this type, once inlined, read back the same in every program. */
  default boolean inlinesExactly(Type type) {
    // DuckDB spells a top-level struct its own way in a text column, and the two ways cannot be
    // told apart.
    return type.kind() != TypeKind.STRUCT
        && !type.contains(kind -> kind == TypeKind.VARIANT)
        && !(type.isNested() && type.contains(kind -> kind == TypeKind.JSON));
  }

  /** The SQL that stands for one inlined value. */
  default String placeholder(Type type) {
    return "?";
  }

  /** What to bind for an inlined value. */
  Object encode(Type type, Object value);

  /** The select list that gives an inlined table's system columns and then these. */
  default String selectInlined(List<Column> columns) {
    return "*";
  }

  @Nullable Object decode(Type type, ResultSet row, int column) throws SQLException;

  /** Reads a value that is stored in its text form. */
  static @Nullable Object decodeText(Type type, @Nullable String text) {
    if (text == null) {
      return null;
    }
    return type.kind() == TypeKind.STRUCT
        ? ValueText.parseStructLiteral(type, text)
        : ValueText.parse(type, text);
  }

  @Override
  default void close() {}
}
