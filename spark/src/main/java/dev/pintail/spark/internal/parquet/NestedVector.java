package dev.pintail.spark.internal.parquet;

import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** A struct, list or map as a file has it, with other columns in place of its parts. */
final class NestedVector extends ValueVector {
  private final WritableColumnVector stored;
  private final ColumnVector[] parts;

  NestedVector(DataType type, WritableColumnVector stored, ColumnVector... parts) {
    super(type, stored::isNullAt, row -> null);
    this.stored = stored;
    this.parts = parts;
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return isNullAt(row)
        ? null
        : new ColumnarArray(parts[0], stored.getArrayOffset(row), stored.getArrayLength(row));
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    return isNullAt(row)
        ? null
        : new ColumnarMap(
            parts[0], parts[1], stored.getArrayOffset(row), stored.getArrayLength(row));
  }

  @Override
  public ColumnVector getChild(int index) {
    return parts[index];
  }
}
