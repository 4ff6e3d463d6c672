package dev.pintail.internal.catalog.embedded;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.LakeSetup;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Fault;
import dev.pintail.internal.catalog.connection.Link;
import dev.pintail.internal.catalog.connection.Timeouts;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.ValueText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A catalog in a DuckDB file, which one process at a time may have open. */
public final class DuckDbDialect implements Dialect {
  private final CatalogFile file;
  private final String schema;
  private final Timeouts timeouts;
  private final DuckDbInstance instance;
  private final boolean writable;

  public DuckDbDialect(CatalogFile file, LakeConfig config) {
    Map<String, String> parameters = new HashMap<>(config.catalogParameters());
    this.timeouts = Timeouts.takeFrom(parameters);
    LakeSetup.rejectUnknown(parameters.keySet(), CatalogKind.DUCKDB);
    this.file = file;
    this.schema = requireNonNullElse(config.metadataSchema(), Schema.MAIN);
    this.writable =
        file.isNew()
            || file.name().equals(CatalogFile.IN_MEMORY)
            || FileAccess.mayChange(CatalogFile.identity(file.path()));
    try {
      this.instance = DuckDbInstance.acquire(file, config.readOnly() || !writable);
    } catch (SQLException e) {
      throw failure(e);
    } catch (NoClassDefFoundError e) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "A DuckDB-file catalog is not supported without org.duckdb:duckdb_jdbc on the class path."
              + " For SQLite, start the location with sqlite:.",
          e);
    }
    if (config.mayCreate() && writable && config.metadataSchema() != null) {
      // A connection can only enter a schema that exists.
      try (Connection connection = instance.connect();
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE SCHEMA IF NOT EXISTS " + qualifiedSchema());
      } catch (SQLException e) {
        close();
        throw failure(e);
      }
    }
  }

  @Override
  public CatalogKind kind() {
    return CatalogKind.DUCKDB;
  }

  @Override
  public Timeouts timeouts() {
    return timeouts;
  }

  @Override
  public String description() {
    return file.name();
  }

  @Override
  public Optional<CatalogFile> file() {
    return Optional.of(file);
  }

  @Override
  public Link connect() throws SQLException {
    Connection connection = instance.connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute("USE " + qualifiedSchema());
      statement.execute("SET TimeZone = 'UTC'");
      statement.execute("SET Calendar = 'gregorian'");
      return new Link(connection, () -> true, false);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void beginWrite(CatalogSession session) {
    session.execute("BEGIN");
  }

  @Override
  public void requireWritable() {
    if (!writable) {
      throw FileAccess.readOnly(description());
    }
  }

  @Override
  public void requireInPlace() {
    if (!instance.isInPlace()) {
      throw new LakeException(
          ErrorCode.CATALOG_REFUSED,
          "The catalog %s was replaced, moved or deleted while it was open. Close the lake in all of this process, and open it again."
              .formatted(description()));
    }
  }

  @Override
  public Fault fault(SQLException e) {
    return Fault.ofDuckDb(e);
  }

  @Override
  public boolean isExclusive() {
    return true;
  }

  @Override
  public boolean isTransient(SQLException e) {
    return false; // All writers are in this process, and take turns.
  }

  @Override
  public String tableNamesQuery() {
    return "SELECT table_name AS name FROM duckdb_tables() WHERE database_name = current_database()"
        + " AND schema_name = current_schema()";
  }

  @Override
  public String columnNamesQuery() {
    return """
    SELECT table_name, column_name FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name = current_schema() ORDER BY column_index
    """;
  }

  @Override
  public String metadataType(Type type) {
    return type.sql();
  }

  @Override
  public String inlinedType(Type type) {
    return type.mapLeaves(leaf -> leaf.kind() == TypeKind.NULL ? Type.INT32 : leaf).sql();
  }

  @Override
  public boolean canHold(List<Column> columns) {
    return true;
  }

  @Override
  public boolean inlinesExactly(Type type) {
    return true;
  }

  @Override
  public String placeholder(Type type) {
    return DuckSql.fromText("CAST(? AS VARCHAR)", type);
  }

  @Override
  public Object encode(Type type, Object value) {
    return ValueText.format(type, value);
  }

  @Override
  public String selectInlined(List<Column> columns) {
    StringJoiner list = new StringJoiner(", ").add("#1, #2, #3");
    for (int i = 0; i < columns.size(); i++) {
      list.add(DuckSql.toText("#" + (i + 4), columns.get(i).type()));
    }
    return list.toString();
  }

  @Override
  public @Nullable Object decode(Type type, ResultSet row, int column) throws SQLException {
    String text = row.getString(column);
    return text == null ? null : ValueText.parse(type, text);
  }

  @Override
  public void close() {
    try {
      DuckDbInstance.release(instance);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private String qualifiedSchema() {
    return Names.quote(DuckDbInstance.CATALOG) + "." + Names.quote(schema);
  }
}
