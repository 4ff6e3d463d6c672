package dev.pintail.model;

/** The id of a table, which it keeps when it is renamed or altered. */
public record TableId(long value) implements ObjectId {
  @Override
  public String toString() {
    return Long.toString(value);
  }
}
