package dev.pintail;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.RawTables;
import dev.pintail.internal.catalog.store.TableStatsStore;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.model.TableId;
import java.util.List;
import java.util.Map;

/** The {@code ducklake_*} tables of a lake's catalog, for inspection and repair. */
public final class MetadataTables {
  private final Catalog catalog;
  private final RawTables tables;

  MetadataTables(Catalog catalog) {
    this.catalog = catalog;
    this.tables = new RawTables(catalog);
  }

  public List<String> names() {
    return tables.names();
  }

  public List<Field> columns(String name) {
    return tables.columns(name);
  }

  public RowSet read(String name) {
    return tables.read(name);
  }

  /**
   * Commits the difference between what was read and what should be there. Nothing checks that the
   * lake stays valid.
   */
  public void replace(String name, RowSet before, RowSet after) {
    tables.replace(name, before, after);
  }

  /** How many rows each table has ever been given, by table id: an upper bound on its size. */
  public Map<TableId, Long> insertedRowCounts() {
    return catalog.read(TableStatsStore::recordCounts);
  }
}
