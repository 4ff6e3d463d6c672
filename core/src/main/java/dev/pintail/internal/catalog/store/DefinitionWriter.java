package dev.pintail.internal.catalog.store;

import static java.util.stream.Collectors.joining;

import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.Column;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.Macro;
import dev.pintail.model.Names;
import dev.pintail.model.ObjectId;
import dev.pintail.model.PartitionId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Relation;
import dev.pintail.model.Schema;
import dev.pintail.model.SchemaId;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SortKey;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.View;
import dev.pintail.model.ViewId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows that create, change and end schemas, tables, views and macros in one commit. All
 * ids are final.
 */
public record DefinitionWriter(Writes writes, long snapshot, FormatVersion version) {
  private static final String DIALECT = "duckdb";

  public void createSchema(SchemaId id, Schema schema, String dataPath) {
    StoredPath path = StoredPath.of(schema.directory(), dataPath);
    writes.insert(
        CatalogTable.SCHEMA,
        id,
        schema.uuid(),
        snapshot,
        null,
        schema.name(),
        path.text(),
        path.relative());
  }

  /** Ends an object, and all that belongs to it alone. */
  public void drop(ObjectId id) {
    if (id instanceof TableId) {
      String tables = "table column column_tag partition_info sort_info data_file delete_file";
      for (String table : tables.split(" ", -1)) {
        end("ducklake_" + table, "table_id = ?", id);
      }
      end("ducklake_tag", "object_id = ?", id);
    } else if (id instanceof ViewId) {
      end("ducklake_view", "view_id = ?", id);
      end("ducklake_tag", "object_id = ?", id);
      if (version.isAtLeast11()) {
        end("ducklake_view_column_tag", "view_id = ?", id);
      }
    } else if (id instanceof SchemaId) {
      end("ducklake_schema", "schema_id = ?", id);
    } else {
      end("ducklake_macro", "macro_id = ?", id);
    }
  }

  /** Writes the row that holds a table's name. */
  public void nameTable(Table table, Schema schema, boolean isNew) {
    if (!isNew) {
      end("ducklake_table", "table_id = ?", table.id());
    }
    StoredPath path = StoredPath.of(table.directory(), schema.directory());
    writes.insert(
        CatalogTable.TABLE,
        table.id(),
        table.uuid(),
        snapshot,
        null,
        table.schemaId(),
        table.name(),
        path.text(),
        path.relative());
  }

  /** Ends and adds rows for the columns that differ, and tells whether any did. */
  public boolean changeColumns(TableId tableId, List<Column> before, List<Column> after) {
    List<ColumnRow> oldRows = ColumnRow.of(tableId, before, null);
    List<ColumnRow> newRows = ColumnRow.of(tableId, after, null);
    Set<ColumnRow> unchanged = new HashSet<>(oldRows);
    unchanged.retainAll(new HashSet<>(newRows));
    List<Long> ended =
        oldRows.stream().filter(row -> !unchanged.contains(row)).map(ColumnRow::id).toList();
    writes.executeIn(
        "UPDATE ducklake_column SET end_snapshot = ? WHERE table_id = ? AND end_snapshot IS NULL"
            + " AND column_id IN",
        ended,
        snapshot,
        tableId);
    newRows.stream()
        .filter(row -> !unchanged.contains(row))
        .forEach(row -> row.insert(writes, snapshot, Snapshot.NEVER));

    Map<Long, @Nullable String> oldComments = new HashMap<>();
    before.forEach(column -> oldComments.put(column.id(), column.comment()));
    for (Column column : after) {
      if (!Objects.equals(oldComments.get(column.id()), column.comment())) {
        String key = Relation.COMMENT_TAG;
        long id = column.id();
        end(
            "ducklake_column_tag",
            "table_id = ? AND column_id = ? AND \"key\" = ?",
            tableId,
            id,
            key);
        writes.insert(CatalogTable.COLUMN_TAG, tableId, id, snapshot, null, key, column.comment());
      }
    }
    return !ended.isEmpty() || newRows.size() != unchanged.size();
  }

  /** Keeps a column id from being used again, with a row that no snapshot sees. */
  public void reserveColumnId(TableId tableId, long columnId) {
    new ColumnRow(
            tableId, columnId, 0, 0, null, "dropped", Type.INT32.formatName(), true, null, null)
        .insert(writes, snapshot, snapshot);
  }

  public void setPartitioning(TableId tableId, PartitionId specId, List<PartitionSpec.Key> keys) {
    end("ducklake_partition_info", "table_id = ?", tableId);
    writes.insert(CatalogTable.PARTITION_INFO, specId, tableId, snapshot, null);
    long index = 0;
    for (PartitionSpec.Key key : keys) {
      String transform = key.transform().formatName();
      writes.insert(
          CatalogTable.PARTITION_COLUMN, specId, tableId, index++, key.columnId(), transform);
    }
  }

  public void setSorting(TableId tableId, LongSupplier ids, List<SortKey> keys) {
    end("ducklake_sort_info", "table_id = ?", tableId);
    if (keys.isEmpty()) {
      return;
    }
    long id = ids.getAsLong();
    writes.insert(CatalogTable.SORT_INFO, id, tableId, snapshot, null);
    for (int i = 0; i < keys.size(); i++) {
      SortKey key = keys.get(i);
      writes.insert(
          CatalogTable.SORT_EXPRESSION,
          id,
          tableId,
          (long) i,
          key.expression(),
          DIALECT,
          key.descending() ? "DESC" : "ASC",
          key.nullsFirst() ? "NULLS_FIRST" : "NULLS_LAST");
    }
  }

  public void recordSchemaVersion(TableId tableId, long schemaVersion) {
    writes.insert(CatalogTable.SCHEMA_VERSIONS, snapshot, schemaVersion, tableId);
  }

  public void changeTags(ObjectId objectId, Map<String, String> before, Map<String, String> after) {
    Set<String> keys = new TreeSet<>(before.keySet());
    keys.addAll(after.keySet());
    for (String key : keys) {
      if (!Objects.equals(before.get(key), after.get(key))) {
        end("ducklake_tag", "object_id = ? AND \"key\" = ?", objectId, key);
        writes.insert(CatalogTable.TAG, objectId, snapshot, null, key, after.get(key));
      }
    }
  }

  /** Writes the row that holds a view's name and query. */
  public void nameView(ViewId id, SchemaId schemaId, View view, boolean isNew) {
    if (!isNew) {
      end("ducklake_view", "view_id = ?", id);
    }
    writes.insert(
        CatalogTable.VIEW,
        id,
        view.uuid(),
        snapshot,
        null,
        schemaId,
        view.name(),
        DIALECT,
        view.sql(),
        view.columnAliases().stream().map(Names::quote).collect(joining(",")));
  }

  public void createMacro(long id, SchemaId schemaId, Macro macro) {
    writes.insert(CatalogTable.MACRO, schemaId, id, macro.name(), snapshot, null);
    String kind = macro.returnsTable() ? "table" : "scalar";
    long overloadId = 0;
    for (Macro.Overload overload : macro.overloads()) {
      writes.insert(CatalogTable.MACRO_IMPL, id, overloadId, DIALECT, overload.sql(), kind);
      long parameterId = 0;
      for (Macro.Parameter parameter : overload.parameters()) {
        Macro.Default fallback = parameter.defaultValue();
        writes.insert(
            CatalogTable.MACRO_PARAMETERS,
            id,
            overloadId,
            parameterId++,
            parameter.name(),
            typeName(parameter.type()),
            fallback == null ? "NULL" : fallback.text(),
            typeName(fallback == null ? null : fallback.type()));
      }
      overloadId++;
    }
  }

  private static String typeName(@Nullable Type type) {
    return type == null ? "unknown" : type.formatName();
  }

  /** Ends the current rows that meet the condition. */
  private void end(String table, String condition, Object... parameters) {
    writes.execute(
        "UPDATE %s SET end_snapshot = ? WHERE %s AND end_snapshot IS NULL"
            .formatted(table, condition),
        Stream.concat(Stream.of(snapshot), Stream.of(parameters)).toArray());
  }
}
