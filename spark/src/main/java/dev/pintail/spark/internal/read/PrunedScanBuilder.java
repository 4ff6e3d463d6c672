package dev.pintail.spark.internal.read;

import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.types.SparkFilters;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;

/**
 * Takes the columns and filters that Spark pushes down. The filters only skip files and row groups,
 * so Spark applies them all again.
 */
abstract class PrunedScanBuilder
    implements SupportsPushDownRequiredColumns, SupportsPushDownV2Filters {
  final TableVersion version;
  final Function<TaskReaders, MicroBatchStream> stream;
  List<Output> outputs;
  Predicate[] given = {};

  private final List<Output> offered;

  PrunedScanBuilder(
      TableVersion version,
      List<Output> visible,
      List<Output> hidden,
      Function<TaskReaders, MicroBatchStream> stream) {
    this.version = version;
    this.stream = stream;
    this.outputs = visible;
    this.offered = Stream.concat(visible.stream(), hidden.stream()).toList();
  }

  @Override
  public void pruneColumns(StructType wanted) {
    outputs = Output.choose(offered, wanted);
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    given = predicates;
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return Arrays.stream(given)
        .filter(predicate -> filters().convert(predicate).isPresent())
        .toArray(Predicate[]::new);
  }

  SparkFilters filters() {
    return new SparkFilters(version.table().columns());
  }
}
