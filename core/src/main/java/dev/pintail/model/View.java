package dev.pintail.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A stored query.
 *
 * @param sql DuckDB SQL, in which {@link #CATALOG_PLACEHOLDER} stands for the lake's attached name
 */
public record View(
    ViewId id,
    UUID uuid,
    SchemaId schemaId,
    String name,
    String sql,
    List<String> columnAliases,
    Map<String, String> tags)
    implements Relation {
  public static final String CATALOG_PLACEHOLDER = "{DUCKLAKE_CATALOG}";

  public View {
    columnAliases = List.copyOf(columnAliases);
    tags = Collections.unmodifiableMap(new TreeMap<>(tags));
  }

  @Override
  public View withName(String newName) {
    return new View(id, uuid, schemaId, newName, sql, columnAliases, tags);
  }

  @Override
  public View withTags(Map<String, String> newTags) {
    return new View(id, uuid, schemaId, name, sql, columnAliases, newTags);
  }
}
