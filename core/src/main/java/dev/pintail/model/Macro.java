package dev.pintail.model;

import dev.pintail.model.value.DuckSql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stored expression or, for a table macro, a stored query, with parameters. */
public record Macro(
    MacroId id, SchemaId schemaId, String name, boolean returnsTable, List<Overload> overloads) {
  public Macro {
    overloads = List.copyOf(overloads);
  }

  /** One body, in DuckDB SQL, for one list of parameters. */
  public record Overload(List<Parameter> parameters, String sql) {}

  /**
   * A parameter.
   *
   * @param type null if it takes any type
   */
  public record Parameter(String name, @Nullable Type type, @Nullable Default defaultValue) {}

  /**
   * A parameter's default. The format holds only values of plain types, and no NULL. Any other
   * default is stored as SQL without a type, which DuckDB reads as no default.
   *
   * @param type null if the text is an expression
   */
  public record Default(String text, @Nullable Type type) {
    /** What the catalog has in place of a default. */
    private static final String NONE = "NULL";

    public static Default expression(String sql) {
      return new Default(sql.equals(NONE) ? "(" + sql + ")" : sql, null);
    }

    /** From {@code default_value} and {@code default_value_type}. */
    public static Optional<Default> stored(@Nullable String text, String typeName) {
      if (text == null || typeName.equals("unknown")) {
        return Optional.ofNullable(text).filter(sql -> !sql.equals(NONE)).map(Default::expression);
      }
      return Type.fromFormatName(typeName, List.of())
          .filter(type -> !type.isNested())
          .map(
              type ->
                  type.kind() == TypeKind.NULL
                      ? expression(NONE)
                      // DuckDB stores a typed NULL so, and then cannot read it.
                      : text.equals(NONE) && !type.equals(Type.VARCHAR) && !type.equals(Type.BLOB)
                          ? expression(DuckSql.cast(NONE, type))
                          : new Default(text, type));
    }

    public String sql() {
      return type == null
          ? text
          : type.equals(Type.VARCHAR)
              ? DuckSql.literal(text)
              : DuckSql.cast(DuckSql.literal(text), type);
    }
  }
}
