package dev.pintail.spark.internal.read;

import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.RowSet;
import dev.pintail.model.Type;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.parquet.DeleteFiles;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Prepares a scan of a table's live rows. */
public final class TableScanBuilder extends PrunedScanBuilder
    implements SupportsPushDownAggregates {

  private @Nullable RowSet counts;

  public TableScanBuilder(TableVersion version, Function<TaskReaders, MicroBatchStream> stream) {
    super(
        version,
        Output.all(version.table().columns(), List.of()),
        Output.all(List.of(), RowFact.metadata()),
        stream);
  }

  /** For a scan that is never a stream's. */
  public TableScanBuilder(TableVersion version) {
    this(
        version,
        readers -> {
          throw new UnsupportedOperationException(
              "This scan of " + version.name() + " cannot be streamed");
        });
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    return pushAggregation(aggregation);
  }

  /** A bare count is answered from the catalog and the delete files. */
  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    AggregateFunc[] functions = aggregation.aggregateExpressions();
    if (given.length > 0
        || functions.length == 0
        || aggregation.groupByExpressions().length > 0
        || !Arrays.stream(functions).allMatch(CountStar.class::isInstance)) {
      return false;
    }
    if (counts == null) {
      OptionalLong count =
          version.locate(Filter.all()).rowCount(new DeleteFiles(version.reader().storage()));
      if (count.isPresent()) {
        List<@Nullable Object> row = Collections.nCopies(functions.length, count.getAsLong());
        counts =
            new RowSet(
                Collections.nCopies(row.size(), new Field("count", Type.INT64)), List.of(row));
      }
    }
    return counts != null;
  }

  @Override
  public Scan build() {
    return counts != null ? new CountScan(new RowSetScan(counts), version) : new TableScan(this);
  }

  private record CountScan(RowSetScan counts, TableVersion version)
      implements LocalScan, ScannedRows.Source {
    @Override
    public StructType readSchema() {
      return counts.readSchema();
    }

    @Override
    public InternalRow[] rows() {
      return counts.rows();
    }

    @Override
    public String description() {
      return counts.description();
    }

    @Override
    public Optional<ScannedRows> scannedRows() {
      return ScannedRows.of(version, Filter.all());
    }
  }
}
