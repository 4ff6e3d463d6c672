package dev.pintail.internal.scan;

import dev.pintail.internal.catalog.store.TableHistory;
import dev.pintail.model.Column;
import dev.pintail.model.LakeException;
import dev.pintail.model.PartitionSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts into words what a snapshot did to a table's columns and partitioning. */
public final class Alterations {
  private record Placed(Column column, String path, long parentId) {}

  private Alterations() {}

  /** Null if it changed neither, as with a comment or a sort order. */
  public static @Nullable String describe(TableHistory history, long snapshot) {
    try {
      List<Column> columns = history.columnsAt(snapshot);
      if (columns.isEmpty()) {
        return null;
      }
      List<String> changes = between(history.columnsAt(snapshot - 1), columns);
      PartitionSpec spec = history.partitioningAt(snapshot);
      if (!spec.keys().equals(history.partitioningAt(snapshot - 1).keys())) {
        changes.add(
            spec.isPartitioned() ? "partitioned by " + spec.sql(columns) : "no longer partitioned");
      }
      return changes.isEmpty() ? null : String.join(", ", changes);
    } catch (LakeException unsupportedTable) {
      return null;
    }
  }

  private static List<String> between(List<Column> before, List<Column> after) {
    Map<Long, Placed> old = place(before, "", -1, new LinkedHashMap<>());
    Map<Long, Placed> now = place(after, "", -1, new LinkedHashMap<>());
    List<String> changes = new ArrayList<>();
    if (old.isEmpty()) {
      return changes;
    }
    for (Placed was : old.values()) {
      if (!now.containsKey(was.column.id())
          && (was.parentId < 0 || now.containsKey(was.parentId))) {
        changes.add("dropped column " + was.path);
      }
    }
    for (Placed is : now.values()) {
      Placed was = old.get(is.column.id());
      if (was != null) {
        compare(was, is, changes);
      } else if (is.parentId < 0 || old.containsKey(is.parentId)) {
        changes.add("added column " + is.path + " " + is.column.type());
      }
    }
    return changes;
  }

  private static void compare(Placed was, Placed is, List<String> changes) {
    if (!was.column.name().equals(is.column.name())) {
      changes.add("renamed column " + was.path + " to " + is.path);
    }
    if (!is.column.type().isNested() && !was.column.type().equals(is.column.type())) {
      changes.add("widened " + is.path + " to " + is.column.type());
    }
    // Only a top-level column can be NOT NULL, whatever DuckDB stores for a field.
    if (is.parentId < 0 && was.column.nullable() != is.column.nullable()) {
      changes.add((is.column.nullable() ? "dropped" : "set") + " NOT NULL on " + is.path);
    }
    if (!Objects.equals(was.column.defaultValue(), is.column.defaultValue())) {
      changes.add("changed the default of " + is.path);
    }
  }

  private static Map<Long, Placed> place(
      List<Column> columns, String prefix, long parentId, Map<Long, Placed> byId) {
    for (Column column : columns) {
      byId.put(column.id(), new Placed(column, prefix + column.name(), parentId));
      place(column.children(), prefix + column.name() + ".", column.id(), byId);
    }
    return byId;
  }
}
