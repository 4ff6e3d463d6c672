package dev.pintail.internal.transaction;

/**
 * One step of a transaction. It has been checked, and names the files and ids that it needs, so
 * applying it does no I/O, cannot fail, and gives the same result each time.
 */
public sealed interface Change permits LakeChange, TableChange {
  /** Whether it only describes other changes, and is kept only if they make a snapshot. */
  default boolean isNote() {
    return false;
  }
}
