package dev.pintail.internal.catalog.store;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.MappingId;
import dev.pintail.model.TableId;
import dev.pintail.model.file.NameMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The name mappings of files that were added to a table. They never change. */
public final class MappingStore {
  private record MappingRow(long id, String sourceName, long target, boolean fromPath) {}

  private MappingStore() {}

  /** A table's mappings, by id. */
  public static Map<MappingId, NameMapping> read(CatalogSession session, TableId tableId) {
    Map<MappingId, Map<Optional<Long>, List<MappingRow>>> rows = new HashMap<>();
    session.forEach(
        """
        SELECT n.mapping_id, n.column_id, n.source_name, n.target_field_id, n.parent_column, n.is_partition
        FROM ducklake_column_mapping m JOIN ducklake_name_mapping n ON n.mapping_id = m.mapping_id
        WHERE m.table_id = ? AND m."type" = 'map_by_name' ORDER BY n.column_id
        """,
        row ->
            rows.computeIfAbsent(new MappingId(row.number(1)), unused -> new HashMap<>())
                .computeIfAbsent(
                    Optional.ofNullable(row.optionalNumber(5)), unused -> new ArrayList<>())
                .add(new MappingRow(row.number(2), row.text(3), row.number(4), row.flag(6))),
        tableId);
    Map<MappingId, NameMapping> mappings = new TreeMap<>();
    rows.forEach(
        (id, byParent) ->
            mappings.put(id, new NameMapping(childrenOf(Optional.empty(), byParent))));
    return mappings;
  }

  public static void insert(
      Writes writes, MappingId mappingId, TableId tableId, NameMapping mapping) {
    writes.insert(CatalogTable.COLUMN_MAPPING, mappingId, tableId, "map_by_name");
    insert(writes, mappingId, mapping.entries(), null, new AtomicLong());
  }

  private static void insert(
      Writes writes,
      MappingId mappingId,
      List<NameMapping.Entry> entries,
      @Nullable Long parent,
      AtomicLong ids) {
    for (NameMapping.Entry entry : entries) {
      long id = ids.getAndIncrement();
      writes.insert(
          CatalogTable.NAME_MAPPING,
          mappingId,
          id,
          entry.sourceName(),
          entry.columnId(),
          parent,
          entry.fromPath());
      insert(writes, mappingId, entry.children(), id, ids);
    }
  }

  private static List<NameMapping.Entry> childrenOf(
      Optional<Long> parent, Map<Optional<Long>, List<MappingRow>> byParent) {
    List<NameMapping.Entry> entries = new ArrayList<>();
    for (MappingRow row : requireNonNullElse(byParent.remove(parent), List.<MappingRow>of())) {
      List<NameMapping.Entry> children = childrenOf(Optional.of(row.id), byParent);
      entries.add(new NameMapping.Entry(row.sourceName, row.target, row.fromPath, children));
    }
    return List.copyOf(entries);
  }
}
