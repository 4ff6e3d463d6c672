package dev.pintail.spark.internal.read;

import dev.pintail.model.RowSet;
import dev.pintail.model.Type;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;

/** Rows that the driver has already. */
public record RowSetScan(RowSet content) implements LocalScan {
  @Override
  public StructType readSchema() {
    return (StructType) SparkTypes.toSpark(Type.struct(content.fields()));
  }

  @Override
  public InternalRow[] rows() {
    return content.rows().stream()
        .map(
            row ->
                new GenericInternalRow(
                    IntStream.range(0, row.size())
                        .mapToObj(
                            i -> SparkValues.toSpark(content.fields().get(i).type(), row.get(i)))
                        .toArray()))
        .toArray(InternalRow[]::new);
  }

  @Override
  public String description() {
    return "from the lake's catalog";
  }
}
