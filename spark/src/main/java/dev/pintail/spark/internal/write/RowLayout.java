package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Transform;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.spark.internal.types.SortColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;

/** Asks Spark to bring the rows of each partition together, in the table's sort order. */
record RowLayout(Distribution distribution, List<SortOrder> ordering) {
  static final RowLayout ANY = new RowLayout(Distributions.unspecified(), List.of());

  static RowLayout of(WriteSpec spec) {
    List<Expression> partitions = new ArrayList<>();
    for (PartitionSpec.Key key : spec.partitioning().keys()) {
      Column column = spec.columns().get(Column.indexOf(spec.columns(), key.columnId()));
      NamedReference source = Expressions.column(QuotingUtils.quoteIfNeeded(column.name()));
      partitions.add(
          key.transform().equals(Transform.IDENTITY)
              ? source
              : Expressions.apply(
                  PartitionFunction.nameOf(key.transform(), column.type()), source));
    }
    Stream<SortOrder> sorted =
        SortColumn.leading(spec.sortKeys(), spec.columns()).stream()
            .map(
                key ->
                    Expressions.sort(
                        Expressions.column(key.sql()),
                        key.descending() ? SortDirection.DESCENDING : SortDirection.ASCENDING,
                        key.nullsFirst() ? NullOrdering.NULLS_FIRST : NullOrdering.NULLS_LAST));
    return new RowLayout(
        partitions.isEmpty()
            ? Distributions.unspecified()
            : Distributions.clustered(partitions.toArray(Expression[]::new)),
        Stream.concat(
                partitions.stream().map(key -> Expressions.sort(key, SortDirection.ASCENDING)),
                sorted)
            .toList());
  }
}
