package dev.pintail.spark.internal.parquet;

import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.VariantVal;

/** Takes the values of one column apart into the leaves of a Parquet file. */
abstract class ValueWriter {
  abstract void startRowGroup(ColumnWriteStore store);

  abstract void write(SpecializedGetters from, int index, int repetition);

  /** Marks a place in which something around this value is NULL or empty. */
  abstract void writeNull(int repetition, int definition);

  /** Adds the statistics of the finished file, by column id. */
  abstract void addStats(List<BlockMetaData> blocks, Map<Long, ColumnStats> into);

  /** The writers of a file's columns. */
  static ValueWriter[] of(List<Column> columns, MessageType schema) {
    Iterator<ColumnDescriptor> leaves = schema.getColumns().iterator();
    return all(columns, leaves, 1, 0);
  }

  private static ValueWriter[] all(
      List<Column> columns, Iterator<ColumnDescriptor> leaves, int level, int depth) {
    ValueWriter[] writers = new ValueWriter[columns.size()];
    for (int i = 0; i < writers.length; i++) {
      writers[i] = one(columns.get(i), leaves, level, depth);
    }
    return writers;
  }

  /**
   * @param level the definition level at which the value is not NULL
   * @param depth the lists and maps around it
   */
  private static ValueWriter one(
      Column column, Iterator<ColumnDescriptor> leaves, int level, int depth) {
    List<Column> parts = column.children();
    return switch (column.type().kind()) {
      case STRUCT -> new Group(column, level, depth, all(parts, leaves, level + 1, depth));
      case LIST -> new Group(column, level, depth, one(parts.get(0), leaves, level + 2, depth + 1));
      case MAP ->
          new Group(
              column,
              level,
              depth,
              one(parts.get(0), leaves, level + 1, depth + 1),
              one(parts.get(1), leaves, level + 2, depth + 1));
      case VARIANT -> {
        Column bytes = column.withScalarType(Type.BLOB, null);
        yield new Group(
            column,
            level,
            depth,
            new LeafWriter(bytes, leaves.next()),
            new LeafWriter(bytes, leaves.next()));
      }
      default -> new LeafWriter(column, leaves.next());
    };
  }

  private static final class Group extends ValueWriter {
    private final Column column;
    private final int level;
    private final int depth;
    private final ValueWriter[] parts;

    Group(Column column, int level, int depth, ValueWriter... parts) {
      this.column = column;
      this.level = level;
      this.depth = depth;
      this.parts = parts;
    }

    @Override
    void startRowGroup(ColumnWriteStore store) {
      Arrays.stream(parts).forEach(part -> part.startRowGroup(store));
    }

    @Override
    void write(SpecializedGetters from, int index, int repetition) {
      if (from.isNullAt(index)) {
        writeNull(repetition, level - 1);
        return;
      }
      switch (column.type().kind()) {
        case LIST -> writeEntries(repetition, from.getArray(index));
        case MAP -> {
          MapData map = from.getMap(index);
          writeEntries(repetition, map.keyArray(), map.valueArray());
        }
        case VARIANT -> {
          VariantVal variant = from.getVariant(index);
          writeFields(
              new GenericInternalRow(new Object[] {variant.getMetadata(), variant.getValue()}),
              repetition);
        }
        default -> writeFields(from.getStruct(index, parts.length), repetition);
      }
    }

    private void writeFields(InternalRow fields, int repetition) {
      for (int i = 0; i < parts.length; i++) {
        parts[i].write(fields, i, repetition);
      }
    }

    private void writeEntries(int repetition, ArrayData... entries) {
      int size = entries[0].numElements();
      if (size == 0) {
        writeNull(repetition, level);
      }
      for (int part = 0; part < parts.length; part++) {
        for (int i = 0; i < size; i++) {
          parts[part].write(entries[part], i, i == 0 ? repetition : depth + 1);
        }
      }
    }

    @Override
    void writeNull(int repetition, int definition) {
      for (ValueWriter part : parts) {
        part.writeNull(repetition, definition);
      }
    }

    @Override
    void addStats(List<BlockMetaData> blocks, Map<Long, ColumnStats> into) {
      if (column.type().kind() == TypeKind.VARIANT) {
        into.put(column.id(), ColumnStats.UNKNOWN);
      } else {
        Arrays.stream(parts).forEach(part -> part.addStats(blocks, into));
      }
    }
  }
}
