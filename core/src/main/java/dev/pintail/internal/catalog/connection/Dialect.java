package dev.pintail.internal.catalog.connection;

import dev.pintail.internal.catalog.embedded.CatalogFile;
import dev.pintail.internal.catalog.embedded.EmbeddedDialect;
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
  /** What may help a transaction that has failed. */
  enum Remedy {
    NONE,
    /** It collided with another writer, and may succeed if it runs again. */
    RETRY,
    /** One of the short waits has ended that make up a long wait for a lock. */
    WAIT,
    /** The connection is gone. */
    RECONNECT,
    /** A new connection may find a server that can do what this one cannot. */
    OTHER_SERVER
  }

  /** What a failure tells of a commit that was sent. */
  enum Fate {
    /** The database has answered that the transaction failed. */
    ROLLED_BACK,
    /** It may have committed, which the next transaction can find out. */
    IN_DOUBT,
    /** Even if it is not there now, it could still turn up. */
    MAY_COMMIT_LATER
  }

  /** Chooses the dialect by the prefix of the location. */
  static Dialect open(LakeConfig config) {
    String location = config.location();
    int colon = location.indexOf(':');
    String prefix = colon < 0 ? "" : Names.fold(location.substring(0, colon));
    String rest = location.substring(colon + 1);
    return switch (prefix) {
      case "sqlite", "sqlite3" ->
          EmbeddedDialect.open(CatalogKind.SQLITE, CatalogFile.of(rest, config), config);
      case "postgres", "postgresql" ->
          new PostgresDialect(rest.startsWith("//") ? location : rest, config);
      case "duckdb" ->
          EmbeddedDialect.open(CatalogKind.DUCKDB, CatalogFile.of(rest, config), config);
      case "mysql", "quack", "md", "motherduck" ->
          throw ErrorCode.UNSUPPORTED.error(
              "A %s catalog is not supported. Use sqlite:, postgres: or a DuckDB file.", prefix);
      default -> {
        if (prefix.matches("[a-z][a-z0-9+]+") && !location.equals(CatalogFile.IN_MEMORY)) {
          // What follows may hold a password, which must not end up in a file's name.
          throw ErrorCode.INVALID_ARGUMENT.error(
              "Unknown kind of catalog \"%s:\". Use sqlite:, postgres: or duckdb:.", prefix);
        }
        CatalogFile file = CatalogFile.of(location, config);
        yield EmbeddedDialect.open(file.kind(), file, config);
      }
    };
  }

  CatalogKind kind();

  Timeouts timeouts();

  /** Names the database in messages. It holds no secret. */
  String description();

  /** Tells the database from a copy of it, however it is reached. */
  String home();

  /** The file of an embedded database. */
  default Optional<CatalogFile> file() {
    return Optional.empty();
  }

  /** Where the writers of this process wait for their turn. */
  WriteQueue writeQueue();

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

  Fault fault(SQLException e);

  default LakeException failure(SQLException e) {
    return fault(e).exception(description(), e);
  }

  default Remedy remedy(SQLException e) {
    return Remedy.NONE;
  }

  default Fate fate(SQLException e) {
    return Fate.IN_DOUBT;
  }

  /** Called before the metadata tables are created. */
  default void createSchemaIfMissing(CatalogSession session) {}

  /** Called where no lake is found, since to a role that may not use its schema there is none. */
  default void requireUsableSchema(CatalogSession session) {}

  /** Selects the names of the tables in the metadata schema, as {@code name}. */
  String tableNamesQuery();

  /** Selects the table and the name of each column of the format's fixed tables, in order. */
  String columnNamesQuery();

  default String metadataType(Type type) {
    return type.sql();
  }

  /** The declared type of an inlined column. */
  String inlinedType(Type type);

  /** Whether the database can have an inlined table with these columns. */
  default boolean canHold(List<Column> columns) {
    return true;
  }

  /** Whether any row with these columns fits, and reads back the same in every program. */
  default boolean inlinesExactly(List<Column> columns) {
    // DuckDB spells a top-level struct its own way in a text column, and the two ways cannot be
    // told apart.
    return columns.stream()
        .map(Column::type)
        .noneMatch(
            type ->
                type.kind() == TypeKind.STRUCT
                    || type.contains(kind -> kind == TypeKind.VARIANT)
                    || (type.isNested() && type.contains(kind -> kind == TypeKind.JSON)));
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
