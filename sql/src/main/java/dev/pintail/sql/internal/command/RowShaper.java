package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.duckdb.DeepValues;
import dev.pintail.engine.query.Output;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.sql.internal.syntax.ModifiedValues;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Turns the values that a statement gives for some of a table's columns into whole rows, as a
 * {@link TableWriter} takes them.
 *
 * @param given the columns that have values, in the order of the values
 */
record RowShaper(Table table, List<Column> given) {
  /** All of the table's columns if there are no names. */
  static RowShaper of(Table table, List<String> names) {
    List<Column> given =
        names.isEmpty() ? table.columns() : names.stream().map(table::column).toList();
    if (!names.isEmpty()
        && given.stream().mapToLong(Column::id).distinct().count() != given.size()) {
      throw Execution.invalid(
          "A column of \"%s\" is given more than once.".formatted(table.name()));
    }
    return new RowShaper(table, given);
  }

  static String defaultOf(Column column) {
    ColumnDefault value = column.defaultValue();
    return Execution.cast(value == null ? "NULL" : value.sql(), column.type());
  }

  /** An expression as a user wrote it, or the word DEFAULT, as a value of the column. */
  static String valueFor(Column column, String written) {
    return isDefault(written) ? defaultOf(column) : Execution.cast(written, column.type());
  }

  static boolean isDefault(String written) {
    String bare =
        written.startsWith("(") ? Tokens.text(Tokens.unbracketed(Tokens.of(written))) : written;
    return Names.same(bare, "default");
  }

  void requireWidth(int values) {
    if (values != given.size()) {
      throw Execution.invalid(
          "The statement gives %s values for %s columns of \"%s\"."
              .formatted(values, given.size(), table.name()));
    }
  }

  /** An expression for each of the table's columns. A value may be the word DEFAULT. */
  List<String> row(List<String> values) {
    requireWidth(values.size());
    return table.columns().stream()
        .map(
            column -> {
              int index = Column.indexOf(given, column.id());
              return index < 0 ? defaultOf(column) : valueFor(column, values.get(index));
            })
        .toList();
  }

  /** Each value is cast straight to its column's type, as DuckDB does in an INSERT. */
  String fromValues(List<List<String>> rows) {
    String names = table.columns().stream().map(Output::nameFor).collect(joining(", "));
    return rows.stream()
        .map(values -> "(" + String.join(", ", row(values)) + ")")
        .collect(joining(", ", "SELECT * FROM (VALUES ", ") v(" + names + ")"));
  }

  /** A query for the given columns, whose values have their types before they are sorted or cut. */
  String typed(ModifiedValues list) {
    list.rows().forEach(row -> requireWidth(row.size()));
    return "SELECT * FROM (%s) v(%s) %s"
        .formatted(
            list.values(
                row ->
                    IntStream.range(0, row.size())
                        .mapToObj(i -> valueFor(given.get(i), row.get(i)))
                        .toList()),
            given.stream().map(column -> Names.quote(column.name())).collect(joining(", ")),
            list.modifiers());
  }

  /**
   * The source must have one column for each of {@link #given}. {@code bindDefault} prepares a
   * default that is an expression.
   */
  String fromQuery(String source, UnaryOperator<String> bindDefault) {
    String list =
        table.columns().stream()
            .map(
                column -> {
                  ColumnDefault fallback = column.defaultValue();
                  String value =
                      Column.indexOf(given, column.id()) >= 0
                          ? DeepValues.cast("s." + Output.nameFor(column), column.type())
                          : fallback != null && fallback.isExpression()
                              ? bindDefault.apply(defaultOf(column))
                              : defaultOf(column);
                  return value + " AS " + Output.nameFor(column);
                })
            .collect(joining(", "));
    return "SELECT %s FROM (%s\n) s(%s)"
        .formatted(list, source, given.stream().map(Output::nameFor).collect(joining(", ")));
  }
}
