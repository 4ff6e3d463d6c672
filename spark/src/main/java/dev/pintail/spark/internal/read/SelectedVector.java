package dev.pintail.spark.internal.read;

import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** Some rows of a column, without a copy of them. */
final class SelectedVector extends ColumnVector {
  private final ColumnVector all;
  private final int[] rows;
  private final int size;
  private final boolean mayHaveNull;

  SelectedVector(ColumnVector all, int[] rows, int size) {
    super(all.dataType());
    this.all = all;
    this.rows = rows;
    this.size = size;
    this.mayHaveNull = all.hasNull();
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return mayHaveNull;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, size).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return mayHaveNull && all.isNullAt(rows[row]);
  }

  @Override
  public boolean getBoolean(int row) {
    return all.getBoolean(rows[row]);
  }

  @Override
  public byte getByte(int row) {
    return all.getByte(rows[row]);
  }

  @Override
  public short getShort(int row) {
    return all.getShort(rows[row]);
  }

  @Override
  public int getInt(int row) {
    return all.getInt(rows[row]);
  }

  @Override
  public long getLong(int row) {
    return all.getLong(rows[row]);
  }

  @Override
  public float getFloat(int row) {
    return all.getFloat(rows[row]);
  }

  @Override
  public double getDouble(int row) {
    return all.getDouble(rows[row]);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return all.getDecimal(rows[row], precision, scale);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return all.getUTF8String(rows[row]);
  }

  @Override
  public byte[] getBinary(int row) {
    return all.getBinary(rows[row]);
  }

  @Override
  public ColumnarArray getArray(int row) {
    return all.getArray(rows[row]);
  }

  @Override
  public ColumnarMap getMap(int row) {
    return all.getMap(rows[row]);
  }

  @Override
  public ColumnVector getChild(int index) {
    return new SelectedVector(all.getChild(index), rows, size);
  }
}
