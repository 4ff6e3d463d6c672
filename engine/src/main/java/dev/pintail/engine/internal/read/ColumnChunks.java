package dev.pintail.engine.internal.read;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.internal.parquet.ParquetSchemas;
import dev.pintail.engine.query.Scope;
import dev.pintail.storage.LocalFile.Range;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where in a Parquet file each top-level column's bytes are, its Bloom filters included. */
public record ColumnChunks(Map<Key, List<Range>> byColumn) {
  static final ColumnChunks NONE = new ColumnChunks(Map.of());

  /** For a Bloom filter whose length the footer does not give. */
  private static final long MAX_BLOOM_FILTER_BYTES = 1 << 20;

  /** A top-level column as the file has it. */
  public record Key(String name, @Nullable Long fieldId) {}

  /** By local path. The footers must be there. */
  static Map<String, ColumnChunks> read(Scope scope, String files) {
    Map<String, List<Key>> keyOfLeaf = new HashMap<>();
    ParquetSchemas.read(scope, files)
        .forEach((file, columns) -> keyOfLeaf.put(file, keysOfLeaves(columns)));
    Map<String, ColumnChunks> chunks = new HashMap<>();
    scope
        .connection()
        .forEachRow(
            """
            SELECT file_name, column_id, least(nullif(dictionary_page_offset, 0), nullif(index_page_offset, 0), data_page_offset),
              total_compressed_size, bloom_filter_offset, coalesce(bloom_filter_length, %s)
            FROM parquet_metadata(%s)
            """
                .formatted(MAX_BLOOM_FILTER_BYTES, files),
            row -> {
              Key key = requireNonNull(keyOfLeaf.get(row.getString(1))).get(row.getInt(2));
              List<Range> ranges =
                  chunks
                      .computeIfAbsent(
                          row.getString(1), unused -> new ColumnChunks(new HashMap<>()))
                      .byColumn
                      .computeIfAbsent(key, unused -> new ArrayList<>());
              ranges.add(new Range(row.getLong(3), row.getLong(4)));
              if (row.getLong(5) > 0) {
                ranges.add(new Range(row.getLong(5), row.getLong(6)));
              }
            });
    return chunks;
  }

  List<Range> rangesOf(Predicate<Key> wanted) {
    return byColumn.entrySet().stream()
        .filter(column -> wanted.test(column.getKey()))
        .flatMap(column -> column.getValue().stream())
        .toList();
  }

  private static List<Key> keysOfLeaves(List<ParquetSchemas.TopColumn> columns) {
    List<Key> keys = new ArrayList<>();
    for (ParquetSchemas.TopColumn column : columns) {
      keys.addAll(Collections.nCopies(column.leaves(), new Key(column.name(), column.fieldId())));
    }
    return keys;
  }
}
