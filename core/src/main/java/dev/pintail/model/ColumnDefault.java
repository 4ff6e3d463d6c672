package dev.pintail.model;

import java.io.Serializable;

/**
 * What a column holds in a new row that gives it no value.
 *
 * @param text a value's text form or, for an expression, DuckDB SQL
 */
public record ColumnDefault(String text, boolean isExpression) implements Serializable {
  public static ColumnDefault literal(String text) {
    // The catalog spells "no default" as the literal NULL, so that text has to be an expression.
    return text.equals("NULL") ? expression("'NULL'") : new ColumnDefault(text, false);
  }

  /** Whether the type's values have a text form that the format's defaults can hold. */
  public static boolean hasLiterals(Type type) {
    return !type.isNested() && type.kind() != TypeKind.VARIANT && type.kind() != TypeKind.GEOMETRY;
  }

  public static ColumnDefault expression(String sql) {
    return new ColumnDefault(sql, true);
  }

  /** The default as DuckDB SQL. */
  public String sql() {
    return isExpression ? text : "'" + text.replace("'", "''") + "'";
  }
}
