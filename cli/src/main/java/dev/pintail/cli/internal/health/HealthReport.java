package dev.pintail.cli.internal.health;

import static java.util.stream.Collectors.joining;

import dev.pintail.maintenance.Advice;
import dev.pintail.maintenance.Health;
import dev.pintail.maintenance.Maintenance;
import dev.pintail.maintenance.TableHealth;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import dev.pintail.model.value.Counts;
import dev.pintail.model.value.FileSizes;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code pintail health} shows.
 *
 * @param catalog names the lake without any password
 * @param location the lake as it was given on the command line
 * @param problems null unless the lake was verified
 * @param coverage likewise
 */
public record HealthReport(
    String catalog,
    String location,
    String dataPath,
    Health health,
    @Nullable List<String> problems,
    Maintenance.@Nullable Coverage coverage) {
  /** Says how much of the verification went down to the bytes. */
  static String checksums(Maintenance.Coverage coverage) {
    return "%s of %s checked against a checksum."
        .formatted(Counts.of(coverage.withChecksum()), Counts.of(coverage.files(), "file"));
  }

  /** A shell command that follows the advice. */
  String command(Advice advice) {
    // A connection string may hold a password.
    String lake =
        location.matches("(?is).*(password|://.*@).*") ? "\"$LAKE\"" : shellWord(location);
    TableName table = advice.table();
    if (!advice.routine()) {
      return "pintail " + lake + " -c " + shellWord(advice.fix());
    }
    return "pintail maintain " + lake + (table == null ? "" : " " + shellWord(argument(table)));
  }

  static String subject(Advice advice) {
    return Objects.toString(advice.table(), "The lake");
  }

  static String label(TableHealth table) {
    return table.name() + (table.dropped() ? " (dropped)" : "");
  }

  /** The sizes of the smallest, the median and the largest; empty if there are none. */
  static String partitionSizes(TableHealth table) {
    List<TableHealth.Partition> all = table.partitions();
    return all.isEmpty()
        ? ""
        : IntStream.of(all.size() - 1, (all.size() - 1) / 2, 0)
            .mapToObj(index -> FileSizes.format(all.get(index).size().bytes()))
            .collect(joining(" / "));
  }

  /** Leaves out the location. */
  @Override
  public String toString() {
    return catalog;
  }

  private static String argument(TableName table) {
    return (table.schema().equals(Schema.MAIN) ? "" : Names.quoteIfNeeded(table.schema()) + ".")
        + Names.quoteIfNeeded(table.name());
  }

  private static String shellWord(String text) {
    if (text.matches("[\\w./:=@+-]+")) {
      return text;
    }
    return text.matches("[^\"$`\\\\!]*")
        ? '"' + text + '"'
        : "'" + text.replace("'", "'\\''") + "'";
  }
}
