package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.Names;
import dev.pintail.model.TableId;
import dev.pintail.model.file.FileNamer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Removes snapshots, and the rows that only they could see. */
public final class ExpiryStore {
  /** True of a row {@code o} that no remaining snapshot sees. */
  public static final String DEAD =
      "(o.end_snapshot IS NOT NULL AND NOT EXISTS (SELECT 1 FROM ducklake_snapshot s WHERE"
          + " s.snapshot_id >= o.begin_snapshot AND s.snapshot_id < o.end_snapshot))";

  private static final String LIVING_TABLE_IDS =
      "SELECT o.table_id FROM ducklake_table o WHERE NOT " + DEAD;

  /** The ids of the tables that some remaining snapshot has. */
  public static final String LIVING_TABLES = "(" + LIVING_TABLE_IDS + ")";

  /**
   * A living table keeps its old rows in these, as its old files and inlined tables are read
   * through them.
   */
  private static final List<String> PER_TABLE =
      List.of(
          "table",
          "table_stats",
          "table_column_stats",
          "partition_info",
          "partition_column",
          "column",
          "column_tag",
          "sort_info",
          "sort_expression",
          "schema_versions",
          "inlined_data_tables",
          "column_mapping");

  private ExpiryStore() {}

  public static void expire(
      CatalogSession session,
      Collection<Long> snapshotIds,
      String dataPath,
      FileNamer namer,
      FormatVersion version) {
    Writes snapshots = new Writes();
    snapshots.executeIn("DELETE FROM ducklake_snapshot WHERE snapshot_id IN", snapshotIds);
    snapshots.executeIn("DELETE FROM ducklake_snapshot_changes WHERE snapshot_id IN", snapshotIds);
    snapshots.applyTo(session);
    State.prune(session);

    FileInventory inventory = new FileInventory(session, dataPath);
    String deadFile = DEAD + " OR table_id NOT IN " + LIVING_TABLES;
    Writes dataFiles = new Writes();
    FileStore.removeDataFiles(
        dataFiles,
        inventory.dataFiles(deadFile),
        inventory.dataFiles("mapping_id IS NOT NULL AND (" + deadFile + ")").keySet(),
        dataPath,
        namer);
    dataFiles.applyTo(session);

    Writes rest = new Writes();
    FileStore.removeDeleteFiles(
        rest,
        inventory.deleteFiles(
            deadFile
                + " OR NOT EXISTS (SELECT 1 FROM ducklake_data_file d WHERE d.data_file_id ="
                + " o.data_file_id)"),
        dataPath);
    removeDeadTables(session, rest);
    for (String table :
        version.isAtLeast11()
            ? List.of("schema", "view", "tag", "macro", "view_column_tag")
            : List.of("schema", "view", "tag", "macro")) {
      rest.execute("DELETE FROM ducklake_" + table + " AS o WHERE " + DEAD);
    }
    String orphans = "DELETE FROM ducklake_%1$s WHERE %2$s NOT IN (SELECT %2$s FROM ducklake_%3$s)";
    rest.execute(orphans.formatted("macro_impl", "macro_id", "macro"));
    rest.execute(orphans.formatted("macro_parameters", "macro_id", "macro"));
    rest.execute(orphans.formatted("name_mapping", "mapping_id", "column_mapping"));
    rest.applyTo(session);
  }

  private static void removeDeadTables(CatalogSession session, Writes writes) {
    Set<TableId> dead =
        new TreeSet<>(
            session.query(
                "SELECT table_id FROM ducklake_table WHERE table_id NOT IN " + LIVING_TABLES,
                row -> row.tableId(1)));
    Set<String> doomed = new HashSet<>();
    dead.forEach(id -> doomed.add(InlinedDeletionStore.tableName(id)));
    session.query(
        "SELECT table_id, table_name FROM ducklake_inlined_data_tables",
        row -> dead.contains(row.tableId(1)) && doomed.add(row.text(2)));
    Set<TableId> living = new HashSet<>(session.query(LIVING_TABLE_IDS, row -> row.tableId(1)));
    for (String table : session.tableNames()) {
      // A retired inlined table is no longer registered, so only its name tells whose it is.
      if (doomed.contains(table)
          || InlinedStore.ownerOf(table).filter(id -> !living.contains(id)).isPresent()) {
        writes.execute("DROP TABLE " + Names.quote(table));
      }
    }
    PER_TABLE.forEach(
        table -> writes.executeIn("DELETE FROM ducklake_" + table + " WHERE table_id IN", dead));
  }
}
