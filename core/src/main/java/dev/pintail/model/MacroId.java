package dev.pintail.model;

/** The id of a macro. */
public record MacroId(long value) implements ObjectId {
  @Override
  public String toString() {
    return Long.toString(value);
  }
}
