package dev.pintail.model;

/** The id of the mapping from an added file's names to columns. */
public record MappingId(long value) implements Id {
  @Override
  public String toString() {
    return Long.toString(value);
  }
}
