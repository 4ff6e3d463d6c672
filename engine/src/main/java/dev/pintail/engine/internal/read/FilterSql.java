package dev.pintail.engine.internal.read;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.Values;
import java.util.List;

/** A filter as a condition on a query that has the table's columns under their names. */
public record FilterSql(Table table) implements Filter.Visitor<String> {
  @Override
  public String compare(String name, Filter.Operator operator, Object value) {
    Column column = table.column(name);
    return Names.quote(column.name())
        + " "
        + operator.sql()
        + " "
        + DuckSql.literal(column.type(), Values.coerce(column.type(), value));
  }

  @Override
  public String nullTest(String name, boolean wantsNull) {
    return Names.quote(table.column(name).name()) + (wantsNull ? " IS NULL" : " IS NOT NULL");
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
