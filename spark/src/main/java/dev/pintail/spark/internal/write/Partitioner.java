package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Works out the partition values of rows. It is fastest when those of one partition follow each
 * other.
 */
final class Partitioner {
  private final List<Key> keys = new ArrayList<>();
  private List<@Nullable String> values = List.of();

  private static final class Key {
    final int index;
    final Type type;
    final DataType sparkType;
    final Transform transform;
    @Nullable Object lastSource;
    @Nullable String text;

    Key(int index, Type type, Transform transform) {
      this.index = index;
      this.type = type;
      this.sparkType = SparkTypes.toSpark(type);
      this.transform = transform;
    }

    /** Whether the row's partition value differs from the last. */
    boolean advance(InternalRow row) {
      Object source = row.isNullAt(index) ? null : row.get(index, sparkType);
      if (!type.isNested() && Objects.equals(source, lastSource)) {
        return false;
      }
      String before = text;
      lastSource = source == null || type.isNested() ? null : InternalRow.copyValue(source);
      text = transform.textOf(type, source == null ? null : SparkValues.toLake(type, source));
      return !Objects.equals(before, text);
    }
  }

  /** The rows start with the given columns. */
  Partitioner(PartitionSpec spec, List<Column> columns) {
    for (PartitionSpec.Key key : spec.keys()) {
      int index = Column.indexOf(columns, key.columnId());
      keys.add(new Key(index, columns.get(index).type(), key.transform()));
    }
  }

  static List<@Nullable String> valuesOf(
      PartitionSpec spec, List<Column> columns, List<@Nullable Object> row) {
    List<@Nullable String> values = new ArrayList<>();
    for (PartitionSpec.Key key : spec.keys()) {
      int index = Column.indexOf(columns, key.columnId());
      values.add(key.transform().textOf(columns.get(index).type(), row.get(index)));
    }
    return values;
  }

  List<@Nullable String> valuesOf(InternalRow row) {
    boolean changed = values.size() != keys.size();
    for (int i = 0; i < keys.size(); i++) {
      changed |= keys.get(i).advance(row);
    }
    if (changed) {
      values = new ArrayList<>();
      keys.forEach(key -> values.add(key.text));
    }
    return values;
  }
}
