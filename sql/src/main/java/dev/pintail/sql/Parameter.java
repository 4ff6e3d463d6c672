package dev.pintail.sql;

import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.Values;
import org.jspecify.annotations.Nullable;

/** The value of a statement's parameter, of the class that {@link Values} lists for its type. */
public record Parameter(Type type, @Nullable Object value) {
  public static final Parameter NULL = new Parameter(Type.VARCHAR, null);

  /** Checks that the type can hold the value. */
  public static Parameter of(Type type, Object value) {
    return new Parameter(type, Values.coerce(type, value));
  }

  /** Text stays a plain literal, so that it takes the type of whatever it meets. */
  public String sql() {
    if (value == null) {
      return "NULL";
    }
    return type.equals(Type.VARCHAR)
        ? DuckSql.literal((String) value)
        : DuckSql.literal(type, value);
  }
}
