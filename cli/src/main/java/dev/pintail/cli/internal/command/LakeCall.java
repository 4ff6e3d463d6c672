package dev.pintail.cli.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spells a call of one of the lake's functions. Values are text, numbers, flags or lists of them.
 */
final class LakeCall {
  private final String function;
  private final List<String> positional = new ArrayList<>(List.of(DuckSql.literal(Session.LAKE)));
  private final List<String> named = new ArrayList<>();

  LakeCall(String function) {
    this.function = function;
  }

  LakeCall with(Object value) {
    positional.add(literal(value));
    return this;
  }

  /** The table's name as the next argument, and its schema by name. Null leaves both out. */
  LakeCall withTable(@Nullable TableName table) {
    return table == null
        ? this
        : with(table.name())
            .named("schema", table.schema().equals(Schema.MAIN) ? null : table.schema());
  }

  /** Null leaves the parameter out. */
  LakeCall named(String parameter, @Nullable Object value) {
    if (value != null) {
      named.add("\"" + parameter + "\" => " + literal(value));
    }
    return this;
  }

  /** A {@link Moment} as {@code version} or {@code timestamp}. Null leaves both out. */
  LakeCall at(@Nullable String moment) {
    Object value = moment == null ? null : Moment.of(moment);
    return named(value instanceof Long ? "version" : "timestamp", value);
  }

  /** To follow FROM or CALL. */
  String sql() {
    List<String> arguments = new ArrayList<>(positional);
    arguments.addAll(named);
    return "ducklake_" + function + "(" + String.join(", ", arguments) + ")";
  }

  private static String literal(Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .map(LakeCall::literal)
          .collect(joining(", ", "system.main.list_value(", ")"));
    }
    return value instanceof Number || value instanceof Boolean
        ? value.toString()
        : DuckSql.literal(value.toString());
  }
}
