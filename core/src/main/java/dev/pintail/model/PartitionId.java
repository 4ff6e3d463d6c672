package dev.pintail.model;

/** The id of one of a table's partitionings. */
public record PartitionId(long value) implements Id {
  @Override
  public String toString() {
    return Long.toString(value);
  }
}
