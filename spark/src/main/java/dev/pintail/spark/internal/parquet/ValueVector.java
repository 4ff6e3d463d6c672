package dev.pintail.spark.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Type;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are worked out when they are asked for. They are of the classes that
 * Spark's rows hold.
 */
public class ValueVector extends ColumnVector {
  private final IntPredicate nulls;
  private final IntFunction<@Nullable Object> values;

  /** {@code values} is asked only for the rows that are not NULL. */
  public ValueVector(DataType type, IntPredicate nulls, IntFunction<@Nullable Object> values) {
    super(type);
    this.nulls = nulls;
    this.values = values;
  }

  public static ColumnVector constant(Type type, @Nullable Object lakeValue) {
    Object value = SparkValues.toSpark(type, lakeValue);
    return new ValueVector(SparkTypes.toSpark(type), row -> value == null, row -> value);
  }

  /** A column of numbers that are not boxed on their way. */
  public static ColumnVector ofLongs(IntPredicate nulls, IntToLongFunction values) {
    return new ValueVector(DataTypes.LongType, nulls, values::applyAsLong) {
      @Override
      public long getLong(int row) {
        return values.applyAsLong(row);
      }
    };
  }

  private static ColumnVector elements(ArrayData array, DataType type) {
    return new ValueVector(type, array::isNullAt, index -> array.get(index, type));
  }

  private Object value(int row) {
    return requireNonNull(values.apply(row));
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return true;
  }

  @Override
  public int numNulls() {
    throw new UnsupportedOperationException("This column does not count its NULLs");
  }

  @Override
  public boolean isNullAt(int row) {
    return nulls.test(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return (Boolean) value(row);
  }

  @Override
  public byte getByte(int row) {
    return (Byte) value(row);
  }

  @Override
  public short getShort(int row) {
    return (Short) value(row);
  }

  @Override
  public int getInt(int row) {
    return (Integer) value(row);
  }

  @Override
  public long getLong(int row) {
    return (Long) value(row);
  }

  @Override
  public float getFloat(int row) {
    return (Float) value(row);
  }

  @Override
  public double getDouble(int row) {
    return (Double) value(row);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row) ? null : (Decimal) value(row);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : (UTF8String) value(row);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : (byte[]) value(row);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    if (isNullAt(row)) {
      return null;
    }
    ArrayData array = (ArrayData) value(row);
    return new ColumnarArray(
        elements(array, ((ArrayType) type).elementType()), 0, array.numElements());
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    if (isNullAt(row)) {
      return null;
    }
    MapData map = (MapData) value(row);
    MapType mapType = (MapType) type;
    return new ColumnarMap(
        elements(map.keyArray(), mapType.keyType()),
        elements(map.valueArray(), mapType.valueType()),
        0,
        map.numElements());
  }

  @Override
  public ColumnVector getChild(int index) {
    DataType field = ((StructType) type).apply(index).dataType();
    return new ValueVector(
        field,
        row -> isNullAt(row) || ((InternalRow) value(row)).isNullAt(index),
        row -> ((InternalRow) value(row)).get(index, field));
  }
}
