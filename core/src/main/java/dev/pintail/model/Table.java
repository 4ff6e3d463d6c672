package dev.pintail.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a table at one snapshot.
 *
 * @param directory where its files go, ending in a slash
 * @param lastColumnId the greatest column id that the table has ever used
 * @param unsupported why Pintail cannot use the table, if it cannot
 */
public record Table(
    TableId id,
    UUID uuid,
    SchemaId schemaId,
    String name,
    String directory,
    List<Column> columns,
    long lastColumnId,
    PartitionSpec partitioning,
    List<SortKey> sortKeys,
    Map<String, String> tags,
    @Nullable String unsupported)
    implements Relation {
  public Table {
    columns = List.copyOf(columns);
    sortKeys = List.copyOf(sortKeys);
    tags = Collections.unmodifiableMap(new TreeMap<>(tags));
  }

  public Column column(String columnName) {
    return Column.named(columns, columnName)
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    "Column \"%s\" does not exist in table \"%s\".", columnName, name));
  }

  public Table requireSupported() {
    if (unsupported != null) {
      throw ErrorCode.UNSUPPORTED.error(
          "Table \"%s\" uses %s, which Pintail does not support. The lake's other tables are not"
              + " affected.",
          name, unsupported);
    }
    return this;
  }

  public boolean isCommitted() {
    return id.isCommitted();
  }

  @Override
  public Table withName(String newName) {
    return copy(id, schemaId, newName, columns, lastColumnId, partitioning, sortKeys, tags);
  }

  @Override
  public Table withTags(Map<String, String> newTags) {
    return copy(id, schemaId, name, columns, lastColumnId, partitioning, sortKeys, newTags);
  }

  public Table withIds(TableId newId, SchemaId newSchemaId) {
    return copy(newId, newSchemaId, name, columns, lastColumnId, partitioning, sortKeys, tags);
  }

  public Table withColumns(List<Column> newColumns) {
    long last = Column.flatten(newColumns).mapToLong(Column::id).reduce(lastColumnId, Math::max);
    return copy(id, schemaId, name, newColumns, last, partitioning, sortKeys, tags);
  }

  public Table withPartitioning(PartitionSpec spec) {
    return copy(id, schemaId, name, columns, lastColumnId, spec, sortKeys, tags);
  }

  public Table withSortKeys(List<SortKey> keys) {
    return copy(id, schemaId, name, columns, lastColumnId, partitioning, keys, tags);
  }

  private Table copy(
      TableId id,
      SchemaId schemaId,
      String name,
      List<Column> columns,
      long lastId,
      PartitionSpec spec,
      List<SortKey> keys,
      Map<String, String> tags) {
    return new Table(
        id, uuid, schemaId, name, directory, columns, lastId, spec, keys, tags, unsupported);
  }
}
