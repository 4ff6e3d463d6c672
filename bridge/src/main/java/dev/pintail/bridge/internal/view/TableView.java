package dev.pintail.bridge.internal.view;

import dev.pintail.model.Column;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
    return leaves(storedColumns, footer.fields(), false).toList();
  }

  /** What the footer proves about each top-level scalar column. */
  public List<ColumnBounds> bounds(ExternalFile footer) {
    return leaves(footer).stream()
        .filter(leaf -> Column.indexOf(storedColumns, leaf.column.id()) >= 0)
        .map(leaf -> ColumnBounds.of(leaf.column, leaf.node))
        .toList();
  }

  private Stream<Leaf> leaves(List<Column> wanted, List<FileField> nodes, boolean byPosition) {
    return IntStream.range(0, wanted.size())
        .boxed()
        .flatMap(
            index -> {
              Column column = wanted.get(index);
              FileField node =
                  byPosition ? nodes.get(index) : FileFit.seenByReaders(format, column, nodes);
              if (node == null) {
                return Stream.empty();
              }
              return column.type().isNested()
                  ? leaves(
                      column.children(), node.children(), column.type().kind() != TypeKind.STRUCT)
                  : Stream.of(new Leaf(column, node));
            });
  }
}
