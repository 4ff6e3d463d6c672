package dev.pintail.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How a table's new rows are split into files.
 *
 * @param id null if the table has never been partitioned
 */
public record PartitionSpec(@Nullable PartitionId id, List<Key> keys) implements Serializable {
  public static final PartitionSpec NONE = new PartitionSpec(null, List.of());

  /** One level of the partitioning. */
  public record Key(long columnId, Transform transform) implements Serializable {}

  public PartitionSpec {
    keys = List.copyOf(keys);
  }

  public boolean isPartitioned() {
    return !keys.isEmpty();
  }

  /** The id to record with a file that was written under this spec. */
  public @Nullable PartitionId idForFiles() {
    return isPartitioned() ? id : null;
  }

  /** The names of the keys in hive directories. */
  public List<String> directoryKeys(List<Column> columns) {
    List<String> names = new ArrayList<>();
    for (Key key : keys) {
      String column = columns.get(Column.indexOf(columns, key.columnId)).name();
      String name =
          key.transform.kind() == Transform.Kind.IDENTITY ? column : key.transform.kind().word();
      boolean taken = names.stream().anyMatch(earlier -> Names.same(earlier, name));
      names.add(taken ? name + "_" + column : name);
    }
    return names;
  }

  /** The keys as SET PARTITIONED BY takes them. */
  public String sql(List<Column> columns) {
    StringJoiner list = new StringJoiner(", ");
    for (Key key : keys) {
      String column =
          Names.quoteIfNeeded(columns.get(Column.indexOf(columns, key.columnId)).name());
      list.add(
          switch (key.transform.kind()) {
            case IDENTITY -> column;
            case BUCKET -> "bucket(" + key.transform.buckets() + ", " + column + ")";
            default -> key.transform.kind().word() + "(" + column + ")";
          });
    }
    return list.toString();
  }
}
