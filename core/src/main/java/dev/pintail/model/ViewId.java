package dev.pintail.model;

/** The id of a view. */
public record ViewId(long value) implements ObjectId {
  @Override
  public String toString() {
    return Long.toString(value);
  }
}
