package dev.pintail.internal.catalog.embedded;

import static dev.pintail.internal.catalog.connection.Fault.says;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.LakeSetup;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Fault;
import dev.pintail.internal.catalog.connection.Link;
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
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A catalog in a DuckDB file, which one process at a time may have open. */
final class DuckDbDialect extends EmbeddedDialect {

  private final String schema;

  private final DuckDbInstance instance;

  DuckDbDialect(CatalogFile file, OpenFile shared, LakeConfig config) {
    super(
        CatalogKind.DUCKDB, file, shared, file.isInMemory() || mayChange(shared.identity), config);

    LakeSetup.rejectUnknown(parameters.keySet(), CatalogKind.DUCKDB);

    this.schema = requireNonNullElse(config.metadataSchema(), Schema.MAIN);

    try {
      this.instance = shared.duckDb(file, config.readOnly() || !writable);
      if (config.mayCreate() && writable && config.metadataSchema() != null) {
        // A connection can only enter a schema that exists.
        try (Connection connection = instance.connect();
            Statement statement = connection.createStatement()) {
          statement.execute("CREATE SCHEMA IF NOT EXISTS " + qualifiedSchema());
        }
      }
    } catch (SQLException e) {
      throw failure(e);
    } catch (NoClassDefFoundError e) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "A DuckDB-file catalog is not supported without org.duckdb:duckdb_jdbc on the class path."
              + " For SQLite, start the location with sqlite:.",
          e);
    }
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
  public void requireInPlace() {
    if (!instance.isInPlace()) {
      throw ErrorCode.CATALOG_REFUSED.error(
          "The catalog %s was replaced, moved or deleted while it was open. Close the lake in all"
              + " of this process, and open it again.",
          description());
    }
  }

  /** DuckDB's driver gives nothing but a message, which quotes the operating system's. */
  @Override
  public Fault fault(SQLException e) {
    if (says(e, "No space left on device", "Disk quota exceeded")) {
      return Fault.DISK_FULL;
    } else if (says(e, "Permission denied", "Access is denied")) {
      return Fault.PERMISSION;
    } else if (says(e, "read-only mode", "Read-only file system")) {
      return Fault.READ_ONLY;
    } else if (says(e, "Could not set lock", "used by another process")) {
      return Fault.LOCKED;
    } else if (says(e, "not a valid DuckDB", "Corrupt database", "Serialization Error:")) {
      return Fault.CORRUPT;
    } else if (says(e, "Out of Memory Error:")) {
      return Fault.LIMIT;
    } else if (says(e, "INTERRUPT Error:")) {
      return Fault.CANCELLED;
    } else if (says(e, "Constraint Error:")) {
      return Fault.CONSTRAINT;
    } else if (says(e, "Conversion Error:")) {
      return Fault.VALUE;
    }
    return says(e, "IO Error:", "Could not write file", "Could not fsync")
        ? Fault.IO
        : Fault.ofState(e);
  }

  @Override
  public boolean isExclusive() {
    return true;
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
  public String inlinedType(Type type) {
    return type.mapLeaves(leaf -> leaf.kind() == TypeKind.NULL ? Type.INT32 : leaf).sql();
  }

  @Override
  public boolean inlinesExactly(List<Column> columns) {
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

  private String qualifiedSchema() {
    return Names.quote(DuckDbInstance.CATALOG) + "." + Names.quote(schema);
  }
}
