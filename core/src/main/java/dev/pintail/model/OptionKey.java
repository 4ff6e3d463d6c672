package dev.pintail.model;

import org.jspecify.annotations.Nullable;

/**
 * Names one stored option.
 *
 * @param scope the schema or table that it applies to; null for the whole lake
 */
public record OptionKey(String key, @Nullable ObjectId scope) {
  public static OptionKey global(String key) {
    return new OptionKey(key, null);
  }

  /** {@code global}, {@code schema} or {@code table}. */
  public String scopeKind() {
    return scope == null ? "global" : scope instanceof SchemaId ? "schema" : "table";
  }
}
