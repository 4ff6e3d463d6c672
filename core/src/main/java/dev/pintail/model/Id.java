package dev.pintail.model;

import java.io.Serializable;

/**
 * The catalog's number for something, under a type that says for what. Each prints as that number.
 */
public sealed interface Id extends Serializable, Comparable<Id>
    permits ObjectId, FileId, PartitionId, MappingId {
  long value();

  /** False for the id that stands in for the real one until its transaction commits. */
  default boolean isCommitted() {
    return value() >= 0;
  }

  @Override
  default int compareTo(Id other) {
    return Long.compare(value(), other.value());
  }
}
