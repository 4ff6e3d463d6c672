package dev.pintail.model.value;

import dev.pintail.model.file.StoredFile;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;

/** A number of files, and their size together. */
public record FileSizes(long files, long bytes) {
  public static final FileSizes NONE = new FileSizes(0, 0);

  private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB", "PB");

  public static FileSizes of(Stream<StoredFile> files) {
    LongSummaryStatistics sizes = files.mapToLong(StoredFile::size).summaryStatistics();
    return new FileSizes(sizes.getCount(), sizes.getSum());
  }

  /** A size for people, in the decimal units that options take. */
  public static String format(long bytes) {
    if (bytes < 1_000) {
      return bytes + " B";
    }
    double size = bytes / 1e3;
    int unit = 0;
    for (; size >= 999.5 && unit < UNITS.size() - 1; unit++) {
      size /= 1e3;
    }
    return String.format(Locale.ROOT, size < 9.95 ? "%.1f %s" : "%.0f %s", size, UNITS.get(unit));
  }

  public FileSizes plus(FileSizes other) {
    return new FileSizes(files + other.files, bytes + other.bytes);
  }

  public FileSizes minus(FileSizes other) {
    return new FileSizes(files - other.files, bytes - other.bytes);
  }
}
