package dev.pintail.scan;

import dev.pintail.model.Bucketing;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnStats;
import dev.pintail.model.Filter;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Table;
import dev.pintail.model.TableLayout;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.model.Values;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Compiles a filter into a test of a file's index that is false only when no row of the file can
 * match.
 */
record FileFilter(FileIndex index, Table table, TableLayout layout)
    implements Filter.Visitor<IntPredicate> {
  @Override
  public IntPredicate compare(String name, Filter.Operator operator, Object given) {
    Column column = table.column(name);
    Type type = column.type();
    Object value = Values.coerce(type, given);
    IntPredicate test = byBounds(column, bounds -> bounds.mightMatch(type, operator, value));
    List<PartitionSpec.Key> keys = table.partitioning().keys();
    for (int i = 0;
        operator == Filter.Operator.EQUAL && hashesLikeItCompares(type) && i < keys.size();
        i++) {
      Transform transform = keys.get(i).transform();
      if (keys.get(i).columnId() == column.id() && transform.kind() == Transform.Kind.BUCKET) {
        int wanted = transform.bucketOf(Bucketing.hash(type, value));
        List<Integer> buckets = index.buckets(table, layout, i, column);
        test =
            test.and(
                file ->
                    file >= buckets.size() || buckets.get(file) < 0 || buckets.get(file) == wanted);
      }
    }
    return test;
  }

  @Override
  public IntPredicate nullTest(String column, boolean wantsNull) {
    return byBounds(
        table.column(column), wantsNull ? Bounds::mightHoldNull : Bounds::mightHoldValue);
  }

  @Override
  public IntPredicate and(List<IntPredicate> parts) {
    return file -> !anyGives(parts, file, false);
  }

  @Override
  public IntPredicate or(List<IntPredicate> parts) {
    return file -> anyGives(parts, file, true);
  }

  static boolean anyGives(List<IntPredicate> parts, int index, boolean answer) {
    for (IntPredicate part : parts) {
      if (part.test(index) == answer) {
        return true;
      }
    }
    return false;
  }

  /** Equal intervals and NaNs can differ in their bytes. */
  private static boolean hashesLikeItCompares(Type type) {
    return ColumnStats.hasBounds(type) && !type.kind().isFloat();
  }

  private IntPredicate byBounds(Column column, Predicate<Bounds> test) {
    List<Bounds> bounds = index.bounds(table, layout, column);
    return file -> file >= bounds.size() || test.test(bounds.get(file));
  }
}
