package dev.pintail.model.file;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.SortKey;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells an engine how to write rows to files.
 *
 * @param internalColumns those of {@link InternalColumns} that follow the table's own
 * @param singleFile whether all rows go into one file, whatever its size
 */
public record WriteSpec(
    String tableName,
    String directory,
    List<Column> columns,
    List<Column> internalColumns,
    PartitionSpec partitioning,
    List<SortKey> sortKeys,
    FileOptions options,
    boolean singleFile,
    FileNamer namer)
    implements Serializable {
  /** A path for one more file of the given partition. */
  public String newFilePath(List<@Nullable String> partitionValues) {
    boolean hive = options.hiveDirectories() && partitioning.isPartitioned();
    return namer.newDataFile(
        hive
            ? LakePaths.partitionDirectory(
                directory, partitioning.directoryKeys(columns), partitionValues)
            : directory);
  }

  public static LakeException notNullViolation(String tableName, Column column) {
    return ErrorCode.CONSTRAINT.error(
        "NOT NULL constraint failed: %s.%s", tableName, column.name());
  }
}
