package dev.pintail.model.file;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Column;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file that is in storage and ready to be committed.
 *
 * @param stats by column id, for every leaf in the file and for the internal columns
 * @param partitionValues one for each key of the spec that it was written under
 * @param mapping for a file that was not written for the lake
 */
public record WrittenFile(
    StoredFile stored,
    long recordCount,
    Map<Long, ColumnStats> stats,
    List<VariantStats> variantStats,
    List<@Nullable String> partitionValues,
    @Nullable NameMapping mapping)
    implements Serializable {
  public long least(Column internalColumn) {
    return Long.parseLong(requireNonNull(requireNonNull(stats.get(internalColumn.id())).min()));
  }

  public long greatest(Column internalColumn) {
    return Long.parseLong(requireNonNull(requireNonNull(stats.get(internalColumn.id())).max()));
  }

  public WrittenFile withStored(StoredFile file) {
    return new WrittenFile(file, recordCount, stats, variantStats, partitionValues, mapping);
  }

  public WrittenFile withStats(Map<Long, ColumnStats> newStats) {
    return new WrittenFile(stored, recordCount, newStats, variantStats, partitionValues, mapping);
  }

  public WrittenFile withPartitionValues(List<@Nullable String> values) {
    return new WrittenFile(stored, recordCount, stats, variantStats, values, mapping);
  }
}
