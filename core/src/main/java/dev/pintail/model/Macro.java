package dev.pintail.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored expression or, for a table macro, a stored query, with parameters. */
public record Macro(
    long id, long schemaId, String name, boolean returnsTable, List<Overload> overloads) {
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
   * A parameter's default.
   *
   * @param type null if the default is NULL itself
   */
  public record Default(String text, @Nullable Type type) {}
}
