package dev.pintail.model.file;

import dev.pintail.model.Column;
import dev.pintail.model.TypeKind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How to read a file that was not written for the lake: by its own names, not by field ids. */
public record NameMapping(List<Entry> entries) implements Serializable {
  /** What a mapping calls the element of a list, whatever the file calls it. */
  public static final String LIST_ELEMENT = "list";

  /**
   * Sends one field of the file to a column.
   *
   * @param fromPath whether the value is in a hive directory of the file's path
   */
  public record Entry(String sourceName, long columnId, boolean fromPath, List<Entry> children)
      implements Serializable {}

  public static Optional<Entry> find(List<Entry> entries, long columnId) {
    return entries.stream().filter(entry -> entry.columnId == columnId).findFirst();
  }

  /**
   * How a file with neither field ids nor a mapping is read: its columns by position, and their
   * fields by name.
   */
  public static NameMapping byPosition(List<String> namesInFile, List<Column> columns) {
    return new NameMapping(
        IntStream.range(0, Math.min(namesInFile.size(), columns.size()))
            .mapToObj(i -> byOwnNames(namesInFile.get(i), columns.get(i)))
            .toList());
  }

  private static Entry byOwnNames(String sourceName, Column column) {
    List<Entry> children = new ArrayList<>();
    for (Column child : column.children()) {
      boolean isElement = column.type().kind() == TypeKind.LIST;
      children.add(byOwnNames(isElement ? LIST_ELEMENT : child.name(), child));
    }
    return new Entry(sourceName, column.id(), false, List.copyOf(children));
  }
}
