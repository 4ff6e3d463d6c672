package dev.pintail.spark.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ChunkStats;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.ValueText;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Fetches the statistics in a Parquet footer. */
final class FooterStats {
  private static final int MAX_BOUND_BYTES = 256;

  private FooterStats() {}

  /**
   * Of one leaf over some row groups. The bounds are in the text form of the type as it is stored.
   */
  static ColumnStats of(List<BlockMetaData> blocks, ColumnPath path, Type type) {
    List<ColumnChunkMetaData> chunks =
        blocks.stream()
            .flatMap(block -> block.getColumns().stream())
            .filter(chunk -> chunk.getPath().equals(path))
            .toList();
    if (chunks.isEmpty()) {
      return ColumnStats.UNKNOWN;
    }
    StoredLeaf stored = StoredLeaf.of(chunks.get(0).getPrimitiveType());
    return ChunkStats.combine(
        stored.type(), chunks.stream().map(chunk -> of(chunk, stored, type)).toList());
  }

  private static ChunkStats of(ColumnChunkMetaData chunk, StoredLeaf stored, Type type) {
    Statistics<?> stats = chunk.getStatistics();
    boolean bounded = stats != null && stats.hasNonNullValue() && ordersAs(stored, type);
    return new ChunkStats(
        chunk.getTotalSize(),
        chunk.getValueCount(),
        stats == null ? null : stats.getNumNulls(),
        bounded ? bound(stored, stats.genericGetMin(), false) : null,
        bounded ? bound(stored, stats.genericGetMax(), true) : null,
        null,
        null);
  }

  private static boolean ordersAs(StoredLeaf stored, Type type) {
    TypeKind kind = stored.type().kind();
    boolean text = type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.JSON;
    return ColumnStats.hasBounds(type)
        && stored.parquet().getPrimitiveTypeName() != PrimitiveType.PrimitiveTypeName.INT96
        && (kind == TypeKind.VARCHAR) == text
        && (kind == TypeKind.BLOB) == (type.kind() == TypeKind.BLOB)
        && kind.isZonedTimestamp() == type.kind().isZonedTimestamp();
  }

  private static @Nullable String bound(StoredLeaf stored, Object physical, boolean upper) {
    Type type = stored.type();
    if (!(physical instanceof Binary binary)) {
      return ValueText.format(type, stored.decode(physical));
    }
    if (type.kind() != TypeKind.VARCHAR && type.kind() != TypeKind.BLOB) {
      return ValueText.format(type, stored.decode(binary.getBytes()));
    }
    BinaryTruncator truncator = BinaryTruncator.getTruncator(stored.parquet());
    byte[] cut =
        (upper
                ? truncator.truncateMax(binary, MAX_BOUND_BYTES)
                : truncator.truncateMin(binary, MAX_BOUND_BYTES))
            .getBytes();
    if (cut.length > MAX_BOUND_BYTES) {
      return null;
    }
    if (type.kind() == TypeKind.BLOB) {
      return HexFormat.of().withUpperCase().formatHex(cut);
    }
    // Another writer may have cut the bound in the middle of a character.
    return UTF8String.fromBytes(cut).isValid() ? new String(cut, UTF_8) : null;
  }
}
