package dev.pintail.spark.internal.read;

import dev.pintail.model.Filter;
import dev.pintail.spark.internal.lake.TableVersion;
import java.util.Optional;

/** The rows of a table on which the result of a scan depends. */
public record ScannedRows(TableVersion version, Filter filter) {
  /** A scan of Spark's, or a table that it could scan. */
  public interface Source {
    /** Empty if the result is the same whatever is committed to the table. */
    Optional<ScannedRows> scannedRows();
  }

  public static Optional<ScannedRows> of(TableVersion version, Filter filter) {
    return version.isPinned() ? Optional.empty() : Optional.of(new ScannedRows(version, filter));
  }
}
