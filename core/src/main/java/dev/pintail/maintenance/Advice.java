package dev.pintail.maintenance;

import dev.pintail.model.Names;
import dev.pintail.model.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Something that would make a lake faster or smaller.
 *
 * @param table null if it concerns the whole lake
 * @param fix the statements that do it
 * @param routine whether {@code maintain} does it unasked. The rest is the owner's decision
 */
public record Advice(
    Kind kind, @Nullable TableName table, String finding, String fix, boolean routine) {
  /** What was found. */
  public enum Kind {
    SMALL_FILES,
    HEAVY_DELETES,
    INLINED_ROWS,
    FINE_PARTITIONS,
    NO_RETENTION,
    OLD_SNAPSHOTS,
    UNUSED_FILES,
    UNCLAIMED_FILES,
    UNSUPPORTED_TABLE;

    public String word() {
      return Names.fold(name());
    }
  }
}
