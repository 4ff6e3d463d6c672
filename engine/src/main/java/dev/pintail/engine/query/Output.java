package dev.pintail.engine.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of a scan's result: a column of the table, or else a virtual one. */
public record Output(String name, @Nullable Column column, @Nullable VirtualColumn virtual) {
  public static Output of(Column column) {
    return new Output(column.name(), column, null);
  }

  public static Output of(VirtualColumn virtual) {
    return new Output(virtual.columnName(), null, virtual);
  }

  /**
   * The name by which writers find a column in their source. It cannot clash, whatever the columns
   * are called.
   */
  public static String nameFor(Column column) {
    return Scope.PREFIX + "c" + column.id();
  }

  /** The fields of a writer's source. */
  public static List<Field> fieldsFor(List<Column> columns) {
    return columns.stream().map(column -> new Field(nameFor(column), column.type())).toList();
  }

  /** What a scan must give to be a writer's source. */
  public static List<Output> allFor(List<Column> columns) {
    return columns.stream().map(column -> of(column).as(nameFor(column))).toList();
  }

  /** The names in a writer's source, as a list in SQL. */
  public static String namesFor(List<Column> columns) {
    return columns.stream().map(Output::nameFor).collect(joining(", "));
  }

  public Output as(String newName) {
    return new Output(newName, column, virtual);
  }

  public Type type() {
    return column != null ? column.type() : requireNonNull(virtual).type();
  }

  public Field field() {
    return new Field(name, type());
  }
}
