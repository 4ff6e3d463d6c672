package dev.pintail.engine.internal.write;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Rows for a Parquet file that belongs to no lake. */
public final class PlainParquet {
  private PlainParquet() {}

  /** The query's rows, in the types that a lake's own files would use to keep every value. */
  public static String storable(Scope scope, List<Field> fields, String query) {
    List<Column> columns = new ArrayList<>();
    for (Field field : fields) {
      columns.add(Column.create(ColumnSpec.of(field.name(), field.type()), columns::size));
    }
    if (!ExactStorage.isNeeded(columns)) {
      return query;
    }
    String table =
        scope.materialize(
            "FROM (%s\n) q(%s)"
                .formatted(query, columns.stream().map(Output::nameFor).collect(joining(", "))));
    Map<Long, Type> stored = ExactStorage.choose(scope.connection(), columns, table);
    return columns.stream()
        .map(
            column ->
                DuckSql.cast(
                        Output.nameFor(column), stored.getOrDefault(column.id(), column.type()))
                    + " AS "
                    + Names.quote(column.name()))
        .collect(joining(", ", "SELECT ", " FROM " + table));
  }
}
