package dev.pintail.internal.catalog.connection;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A test in SQL, and the values of its parameters. */
public record Condition(String sql, List<Object> parameters) {
  public static Condition of(String sql, Object... parameters) {
    return new Condition(sql, List.of(parameters));
  }

  public static Condition allOf(List<Condition> conditions) {
    StringJoiner sql = new StringJoiner(" AND ");
    List<Object> parameters = new ArrayList<>();
    for (Condition condition : conditions) {
      sql.add(condition.sql);
      parameters.addAll(condition.parameters);
    }
    return new Condition(sql.toString(), parameters);
  }
}
