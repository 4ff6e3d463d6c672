package dev.pintail.maintenance;

import dev.pintail.model.TableName;
import dev.pintail.model.value.FileSizes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is stored at the newest snapshot.
 *
 * @param dropped whether only history has the table
 * @param deletedRows those that data files still hold
 * @param histogram the data files, by {@link #SIZE_CLASSES}
 * @param partitions those of the current partitioning that have files, largest first
 * @param history the files that only earlier snapshots need
 */
public record TableHealth(
    TableName name,
    boolean dropped,
    @Nullable String comment,
    long rows,
    long inlinedRows,
    long deletedRows,
    FileSizes data,
    FileSizes deletes,
    List<FileSizes> histogram,
    @Nullable String partitionedBy,
    List<Partition> partitions,
    FileSizes history) {

  public static final long SMALL_FILE_BYTES = 32_000_000;

  public static final List<SizeClass> SIZE_CLASSES =
      List.of(
          new SizeClass("<0.1 MB", 100_000),
          new SizeClass("0.1-1 MB", 1_000_000),
          new SizeClass("1-8 MB", 8_000_000),
          new SizeClass("8-32 MB", SMALL_FILE_BYTES),
          new SizeClass("32-128 MB", 128_000_000),
          new SizeClass("128-512 MB", 512_000_000),
          new SizeClass(">=512 MB", Long.MAX_VALUE));

  /** The files below a size that are in no earlier class. */
  public record SizeClass(String label, long below) {}

  /** A partition, named as its directory would be, and its data files. */
  public record Partition(String name, FileSizes size) {}

  /** Of the rows in data files. */
  public double deletedShare() {
    return deletedRows == 0
        ? 0
        : (double) deletedRows / (double) (rows - inlinedRows + deletedRows);
  }

  /** The data files and delete files together. */
  public FileSizes current() {
    return data.plus(deletes);
  }
}
