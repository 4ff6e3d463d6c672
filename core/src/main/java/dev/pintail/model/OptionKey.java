package dev.pintail.model;

/**
 * Names one stored option.
 *
 * @param scopeId the id of the schema or table; 0 for the whole lake
 */
public record OptionKey(String key, Scope scope, long scopeId) {
  /** What an option applies to. */
  public enum Scope {
    GLOBAL,
    SCHEMA,
    TABLE
  }

  public static OptionKey global(String key) {
    return new OptionKey(key, Scope.GLOBAL, 0);
  }
}
