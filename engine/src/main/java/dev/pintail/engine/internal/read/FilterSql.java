package dev.pintail.engine.internal.read;

import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.Values;
import java.util.List;
import java.util.function.Function;

/** A filter as a condition on a query, whose columns {@code fields} finds by name. */
public record FilterSql(Function<String, Field> fields) implements Filter.Visitor<String> {
  private static final int MAX_LISTED_VALUES = 32;

  /** For a query that has a table's columns under their names. */
  public FilterSql(Table table) {
    this(name -> new Field(table.column(name).name(), table.column(name).type()));
  }

  @Override
  public String compare(String name, Filter.Operator operator, Object value) {
    Field column = fields.apply(name);
    return Names.quote(column.name())
        + " "
        + operator.sql()
        + " "
        + DuckSql.literal(column.type(), Values.coerce(column.type(), value));
  }

  @Override
  public String in(String name, List<Object> values) {
    Field column = fields.apply(name);
    if (values.size() <= MAX_LISTED_VALUES || !ColumnStats.hasBounds(column.type())) {
      return Filter.Visitor.super.in(name, values);
    }
    // As one literal, the values cost DuckDB's parser next to nothing.
    Type list = Type.list(column.type());
    List<Object> exact = values.stream().map(value -> Values.coerce(column.type(), value)).toList();
    return "%s IN (SELECT unnest(%s))"
        .formatted(Names.quote(column.name()), DuckSql.literal(list, exact));
  }

  @Override
  public String nullTest(String name, boolean wantsNull) {
    return Names.quote(fields.apply(name).name()) + (wantsNull ? " IS NULL" : " IS NOT NULL");
  }

  @Override
  public String and(List<String> parts) {
    return parts.isEmpty() ? "true" : "(" + String.join(" AND ", parts) + ")";
  }

  @Override
  public String or(List<String> parts) {
    return parts.isEmpty() ? "false" : "(" + String.join(" OR ", parts) + ")";
  }
}
