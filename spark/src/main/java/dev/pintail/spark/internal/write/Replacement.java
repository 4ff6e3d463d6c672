package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Table;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.types.SparkFilters;
import dev.pintail.spark.internal.types.SparkTypes;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.V2ExpressionUtils;
import org.apache.spark.sql.connector.expressions.filter.AlwaysTrue;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Which of a table's rows a write removes. */
interface Replacement {
  /** The version is the transaction's. Null for an append, which conflicts with less. */
  @Nullable RowLocations locate(TableVersion version, List<TaskResult> results);

  static Replacement nothing() {
    return (version, results) -> null;
  }

  static Replacement everything() {
    return (version, results) -> RowLocations.everything(version);
  }

  /** The rows that the tasks of a DELETE, UPDATE or MERGE have named. */
  static Replacement chosenByTasks() {
    return (version, results) ->
        RowLocations.union(results.stream().map(TaskResult::deleted).toList());
  }

  /** Exactly the rows for which all predicates hold, even where they share a file with others. */
  static Replacement matching(Predicate[] predicates) {
    if (Arrays.stream(predicates).allMatch(AlwaysTrue.class::isInstance)) {
      return everything();
    }
    Expression condition =
        Arrays.stream(predicates)
            .map(predicate -> V2ExpressionUtils.toCatalyst(predicate).get())
            .reduce(And::new)
            .orElseThrow();
    List<String> names =
        CollectionConverters.asJava(condition.collectLeaves()).stream()
            .filter(UnresolvedAttribute.class::isInstance)
            .map(reference -> ((UnresolvedAttribute) reference).nameParts().head())
            .toList();
    return (version, results) -> {
      List<Column> columns = names.stream().map(version.table()::column).distinct().toList();
      Expression bound = Catalyst.bind(List.of(condition), SparkTypes.schemaOf(columns)).get(0);
      return RowLocations.find(
          version,
          new SparkFilters(columns).allOf(predicates),
          columns,
          () -> org.apache.spark.sql.catalyst.expressions.Predicate$.MODULE$.create(bound)::eval);
    };
  }

  /**
   * The rows of the partitions that get new ones. Their values decide, so it holds for rows that
   * are inlined or were partitioned otherwise.
   */
  static Replacement writtenPartitions() {
    return (version, results) -> {
      Table table = version.table();
      PartitionSpec spec = table.partitioning();
      if (!spec.isPartitioned()) {
        return everything().locate(version, results);
      }
      Set<List<@Nullable String>> written = new HashSet<>();
      for (TaskResult result : results) {
        result.inserted().files().forEach(file -> written.add(file.partitionValues()));
        for (List<@Nullable Object> row : result.inserted().rows()) {
          written.add(Partitioner.valuesOf(spec, table.columns(), row));
        }
      }
      if (written.isEmpty()) {
        return null;
      }
      List<Column> columns =
          table.columns().stream()
              .filter(column -> spec.keys().stream().anyMatch(key -> key.columnId() == column.id()))
              .toList();
      return RowLocations.find(
          version,
          PartitionFilter.covering(table, written),
          columns,
          () -> {
            Partitioner partitioner = new Partitioner(spec, columns);
            return row -> written.contains(partitioner.valuesOf(row));
          });
    };
  }
}
