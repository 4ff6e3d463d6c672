package dev.pintail.maintenance;

import dev.pintail.model.Snapshot;
import dev.pintail.model.value.FileSizes;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a lake is stored, and what to do about it. It comes from the catalog alone.
 *
 * @param retention the option {@code expire_older_than}, if it is set
 * @param scheduledFiles those that wait for cleanup
 * @param tables by name, and then the dropped tables that still have files
 */
public record Health(
    Snapshot newest,
    long snapshots,
    @Nullable String retention,
    long scheduledFiles,
    List<TableHealth> tables,
    List<Advice> advice) {

  public FileSizes total(Function<TableHealth, FileSizes> part) {
    return tables.stream().map(part).reduce(FileSizes.NONE, FileSizes::plus);
  }
}
