package dev.pintail.engine.internal.write;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.Expression;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Target;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts an UPDATE or a DELETE as a query for {@link RowChanges}. */
public record ChangeQuery(Table table, Target target) {
  public String delete(@Nullable String others, @Nullable Expression condition) {
    return "SELECT " + identity() + from(others, condition);
  }

  public String update(
      Map<String, ?> values, @Nullable String others, @Nullable Expression condition) {
    return "SELECT %s%s, %s%s"
        .formatted(
            others == null ? "" : "DISTINCT ON (" + identity() + ") ",
            identity(),
            named(updated(values), "%2$s AS %1$s"),
            from(others, condition));
  }

  /** The columns that identify a row. */
  String identity() {
    return Target.IDENTITY.stream()
        .map(output -> target.alias() + "." + output.name())
        .collect(joining(", "));
  }

  /** SQL for each column of a row after some have been set. */
  List<String> updated(Map<String, ?> values) {
    if (values.isEmpty()) {
      throw ErrorCode.INVALID_STATEMENT.error("An update needs a column to set.");
    }
    return row(values, column -> target.alias() + "." + Names.quote(column.name()));
  }

  List<String> row(Map<String, ?> values, Function<Column, String> absent) {
    return new RowShape(table, values.keySet().stream().map(table::column).toList())
        .row(new ArrayList<>(values.values()), absent);
  }

  /** A list of a whole row. {@code format} takes a column's name and its SQL. */
  String named(List<String> row, String format) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> format.formatted(Output.nameFor(table.columns().get(i)), row.get(i)))
        .collect(joining(", "));
  }

  private String from(@Nullable String others, @Nullable Expression condition) {
    return " FROM "
        + target.reference()
        + (others == null ? "" : ", " + others)
        + (condition == null ? "" : " WHERE " + condition);
  }
}
