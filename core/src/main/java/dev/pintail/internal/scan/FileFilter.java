package dev.pintail.internal.scan;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Table;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.TableLayout;
import dev.pintail.model.value.Bucketing;
import dev.pintail.model.value.Values;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.roaringbitmap.RoaringBitmap;

/** Finds the indexes of a layout's files, leaving out only those in which no row can match. */
record FileFilter(FileIndex index, Table table, TableLayout layout)
    implements Filter.Visitor<RoaringBitmap> {
  @Override
  public RoaringBitmap compare(String name, Filter.Operator operator, Object given) {
    Column column = table.column(name);
    Type type = column.type();
    Object value = Values.coerce(type, given);
    RoaringBitmap files = byBounds(column, bounds -> bounds.mightMatch(type, operator, value));
    return operator == Filter.Operator.EQUAL ? inBuckets(files, column, List.of(value)) : files;
  }

  @Override
  public RoaringBitmap in(String name, List<Object> given) {
    Column column = table.column(name);
    if (!ColumnStats.hasBounds(column.type())) {
      return Filter.Visitor.super.in(name, given);
    }
    SortedValues values = SortedValues.of(column.type(), given);
    return inBuckets(byBounds(column, values::mightBeWithin), column, values.values());
  }

  @Override
  public RoaringBitmap nullTest(String column, boolean wantsNull) {
    return byBounds(
        table.column(column), wantsNull ? Bounds::mightHoldNull : Bounds::mightHoldValue);
  }

  @Override
  public RoaringBitmap and(List<RoaringBitmap> parts) {
    RoaringBitmap files = RoaringBitmap.bitmapOfRange(0, layout.files().size());
    parts.forEach(files::and);
    return files;
  }

  @Override
  public RoaringBitmap or(List<RoaringBitmap> parts) {
    return RoaringBitmap.or(parts.iterator());
  }

  /** Leaves out the files whose bucket is that of none of the values. */
  private RoaringBitmap inBuckets(RoaringBitmap candidates, Column column, List<Object> values) {
    Type type = column.type();
    List<PartitionSpec.Key> keys = table.partitioning().keys();
    // Equal intervals and NaNs can differ in their bytes.
    boolean hashes = ColumnStats.hasBounds(type) && !type.kind().isFloat();
    RoaringBitmap files = candidates;
    for (int i = 0; hashes && i < keys.size(); i++) {
      Transform transform = keys.get(i).transform();
      if (keys.get(i).columnId() == column.id() && transform.kind() == Transform.Kind.BUCKET) {
        RoaringBitmap wanted = new RoaringBitmap();
        values.forEach(value -> wanted.add(transform.bucketOf(Bucketing.hash(type, value))));
        List<Integer> buckets = index.buckets(table, layout, i, column);
        IntPredicate fits =
            file ->
                file >= buckets.size()
                    || buckets.get(file) < 0
                    || wanted.contains(buckets.get(file));
        files = RoaringBitmap.bitmapOf(files.stream().filter(fits).toArray());
      }
    }
    return files;
  }

  private RoaringBitmap byBounds(Column column, Predicate<Bounds> test) {
    List<Bounds> bounds = index.bounds(table, layout, column);
    List<Bounds> blocks = index.blockBounds(layout, column, bounds);
    RoaringBitmap files = RoaringBitmap.bitmapOfRange(bounds.size(), layout.files().size());
    for (int block = 0; block <= blocks.size(); block++) {
      if (block == blocks.size() || test.test(blocks.get(block))) {
        int end = Math.min(bounds.size(), (block + 1) * FileIndex.BLOCK_FILES);
        for (int file = block * FileIndex.BLOCK_FILES; file < end; file++) {
          if (test.test(bounds.get(file))) {
            files.add(file);
          }
        }
      }
    }
    return files;
  }
}
