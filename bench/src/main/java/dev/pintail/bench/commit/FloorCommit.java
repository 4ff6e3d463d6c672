package dev.pintail.bench.commit;

import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Operation;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The writes of a commit, through plain JDBC, with no lock, conflict check or parsing. They go to a
 * real lake, which must then read back correctly.
 */
public final class FloorCommit implements Operation {
  /** A statement, and its parameters for the row of a given id. */
  private record Write(String sql, Function<Long, List<Object>> parameters) {}

  private final LakeAddress address;
  private final long seededSnapshot;
  private final Database catalog;
  private final Map<PreparedStatement, List<Write>> statements = new LinkedHashMap<>();

  public FloorCommit(LakeAddress address) throws SQLException {
    this.address = address;
    try (Database lake = Database.open(Contender.PINTAIL, address)) {
      Events.seed(lake);
      seededSnapshot = Events.latestSnapshot(lake);
    }
    catalog = new Database(DriverManager.getConnection(address.catalogUrl()));
    if (address.catalog() == Catalog.SQLITE) {
      catalog.execute("PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL");
    }
    List<Write> writes = writes();
    if (address.catalog() == Catalog.POSTGRES) {
      // Statements that are sent together make one transaction and one round trip.
      prepare(writes);
    } else {
      catalog.connection().setAutoCommit(false);
      for (Write write : writes) {
        prepare(List.of(write));
      }
    }
  }

  private List<Write> writes() throws SQLException {
    List<String> inlined =
        catalog.rows("SELECT table_id, table_name FROM ducklake_inlined_data_tables").get(0);
    String tableId = inlined.get(0);
    String counters =
        String.join(
            ", ",
            catalog
                .rows(
                    "SELECT schema_version, next_catalog_id, next_file_id FROM ducklake_snapshot"
                        + " WHERE snapshot_id = "
                        + seededSnapshot)
                .get(0));
    Object note =
        address.catalog() == Catalog.POSTGRES
            ? Events.NOTE.getBytes(StandardCharsets.UTF_8)
            : Events.NOTE;
    return List.of(
        new Write(
            "INSERT INTO ducklake_snapshot VALUES (?, CURRENT_TIMESTAMP, " + counters + ")",
            id -> List.of(seededSnapshot + id)),
        new Write(
            "INSERT INTO ducklake_snapshot_changes (snapshot_id, changes_made) VALUES (?, ?)",
            id -> List.of(seededSnapshot + id, "inlined_insert:" + tableId)),
        new Write(
            "INSERT INTO " + inlined.get(1) + " VALUES (?, ?, NULL, ?, ?, ?)",
            id -> List.of(id, seededSnapshot + id, id, Events.amount(id), note)),
        new Write(
            "UPDATE ducklake_table_stats SET record_count = ?, next_row_id = ? WHERE table_id = "
                + tableId,
            id -> List.of(id + 1, id + 1)),
        new Write(
            "UPDATE ducklake_table_column_stats SET max_value = CASE column_id WHEN 1 THEN ? ELSE ?"
                + " END WHERE column_id <= 2 AND table_id = "
                + tableId,
            id -> List.of(id.toString(), Long.toString(Events.amount(id)))));
  }

  private void prepare(List<Write> writes) throws SQLException {
    String sql = writes.stream().map(Write::sql).collect(Collectors.joining("; "));
    statements.put(catalog.connection().prepareStatement(sql), writes);
  }

  @Override
  public void run(long id) throws SQLException {
    for (Map.Entry<PreparedStatement, List<Write>> entry : statements.entrySet()) {
      int index = 1;
      for (Write write : entry.getValue()) {
        for (Object value : write.parameters().apply(id)) {
          entry.getKey().setObject(index++, value);
        }
      }
      entry.getKey().execute();
    }
    if (address.catalog() != Catalog.POSTGRES) {
      catalog.connection().commit();
    }
  }

  @Override
  public void verify(long commits) throws SQLException {
    // A DuckDB file can be open in one engine only.
    catalog.close();
    try (Database lake = Database.open(Contender.PINTAIL, address)) {
      Events.verify(lake, seededSnapshot, commits);
    }
  }

  @Override
  public void close() throws SQLException {
    catalog.close();
  }
}
