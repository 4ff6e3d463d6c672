package dev.pintail.model;

/** The id of a schema. */
public record SchemaId(long value) implements ObjectId {
  @Override
  public String toString() {
    return Long.toString(value);
  }
}
