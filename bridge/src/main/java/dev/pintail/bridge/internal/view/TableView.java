package dev.pintail.bridge.internal.view;

import dev.pintail.model.Column;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table at one snapshot, as files that readers of a format get right.
 *
 * @param columns with the format's types
 * @param storedColumns the same, under the names that they have in the files
 * @param shape changes whenever a file that could be read in place might no longer be
 */
public record TableView(
    Format format,
    Table table,
    Snapshot snapshot,
    List<Column> columns,
    List<Column> storedColumns,
    String shape,
    List<Part> parts) {

  /** A column, and how a file holds it. */
  public record Leaf(Column column, FileField node) {}

  /** The scalar columns and fields that a file has, at any depth. */
  public List<Leaf> leaves(ExternalFile footer) {
    List<Leaf> leaves = new ArrayList<>();
    addLeaves(storedColumns, footer.fields(), false, leaves);
    return leaves;
  }

  /** What the footer proves about each top-level scalar column. */
  public List<ColumnBounds> bounds(ExternalFile footer) {
    return leaves(footer).stream()
        .filter(leaf -> Column.indexOf(storedColumns, leaf.column.id()) >= 0)
        .map(leaf -> ColumnBounds.of(leaf.column, leaf.node))
        .toList();
  }

  private void addLeaves(
      List<Column> wanted, List<FileField> nodes, boolean byPosition, List<Leaf> leaves) {
    for (int i = 0; i < wanted.size(); i++) {
      Column column = wanted.get(i);
      FileField node = byPosition ? nodes.get(i) : FileFit.seenByReaders(format, column, nodes);
      if (node != null && column.type().isNested()) {
        addLeaves(
            column.children(), node.children(), column.type().kind() != TypeKind.STRUCT, leaves);
      } else if (node != null) {
        leaves.add(new Leaf(column, node));
      }
    }
  }

  /**
   * What is proven about one column of a file. Null means unknown.
   *
   * @param min of the class that {@link Values} lists for the column's type
   */
  public record ColumnBounds(
      Column column, @Nullable Long nullCount, @Nullable Object min, @Nullable Object max) {
    private static final int MAX_TEXT_LENGTH = 64;

    static ColumnBounds of(Column column, FileField node) {
      Type type = column.type();
      ColumnStats stats = node.stats();
      String min = stats.min();
      String max = stats.max();
      // Readers disagree about NaN, negative zero, and the order of UUIDs.
      boolean ordered =
          switch (type.kind()) {
            case INT8, INT16, INT32, INT64, DECIMAL, DATE, TIMESTAMP, TIMESTAMPTZ, VARCHAR -> true;
            default -> false;
          };
      if (!ordered
          || min == null
          || max == null
          || Math.max(min.length(), max.length()) > MAX_TEXT_LENGTH) {
        return new ColumnBounds(column, stats.nullCount(), null, null);
      }
      return new ColumnBounds(
          column, stats.nullCount(), ValueText.parse(type, min), ValueText.parse(type, max));
    }
  }

  /**
   * The newest version that has been published.
   *
   * @param shape its {@link TableView#shape}
   * @param sizes of its data files, by absolute path
   * @param storedNames by column id, the names under which readers look for its columns in files
   */
  public record Previous(String shape, Map<String, Long> sizes, Map<Long, String> storedNames) {}
}
