package dev.pintail.engine.internal.read;

import dev.pintail.engine.query.Changes;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.ScanSource;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a Java scan reads before its conditions: one source, or the changes between several. */
public sealed interface ScanRows {
  /** The columns that are given unless others are selected. */
  List<Field> fields();

  /** A column that can be selected or tested. */
  Field field(String name);

  /** The sources, with at least the columns and rows that a scan needs. */
  List<ScanSource> sources(Predicate<String> needsColumn, Filter filter);

  /** The query for the rows, given that for each source. */
  String sql(List<String> sources);

  /** Rows of a table. They also have the virtual columns whose names it leaves free. */
  record Stored(ScanSource source) implements ScanRows {
    @Override
    public List<Field> fields() {
      return source.outputs().stream().map(Output::field).toList();
    }

    @Override
    public Field field(String name) {
      return offered()
          .filter(output -> Names.same(output.name(), name))
          .findFirst()
          .orElseGet(() -> Output.of(source.table().column(name)))
          .field();
    }

    @Override
    public List<ScanSource> sources(Predicate<String> needsColumn, Filter filter) {
      return List.of(
          source
              .giving(offered().filter(output -> needsColumn.test(output.name())).toList())
              .narrowed(onColumns(filter), index -> true));
    }

    @Override
    public String sql(List<String> sources) {
      return sources.get(0);
    }

    private Stream<Output> offered() {
      return Stream.concat(
          source.outputs().stream(),
          VirtualColumn.VISIBLE.stream()
              .filter(virtual -> !isColumn(virtual.columnName()))
              .map(Output::of));
    }

    /** A wider filter, which tests no virtual column. */
    private Filter onColumns(Filter filter) {
      if (filter instanceof Filter.And all) {
        return new Filter.And(all.parts().stream().map(this::onColumns).toList());
      }
      if (filter instanceof Filter.Or any) {
        return new Filter.Or(any.parts().stream().map(this::onColumns).toList());
      }
      return VirtualColumn.VISIBLE.stream()
              .map(VirtualColumn::columnName)
              .anyMatch(name -> filter.mentions(name) && !isColumn(name))
          ? Filter.all()
          : filter;
    }

    private boolean isColumn(String name) {
      return Column.named(source.table().columns(), name).isPresent();
    }
  }

  /** A filter skips none of their files, as a row's type of change depends on the other side. */
  record Changed(Changes changes) implements ScanRows {
    @Override
    public List<Field> fields() {
      return changes.fields();
    }

    @Override
    public Field field(String name) {
      return fields().stream()
          .filter(field -> Names.same(field.name(), name))
          .findFirst()
          .orElseThrow(() -> ErrorCode.NOT_FOUND.error("The changes have no column \"%s\".", name));
    }

    @Override
    public List<ScanSource> sources(Predicate<String> needsColumn, Filter filter) {
      return changes.sources();
    }

    @Override
    public String sql(List<String> sources) {
      return changes.sql(sources.stream().map(source -> "(" + source + ")").toList());
    }
  }
}
