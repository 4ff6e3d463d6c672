package dev.pintail.testkit.interleaving;

import java.util.List;
import java.util.Set;

/**
 * What a transaction does to one table.
 *
 * @param kinds of its statements, less those rolled back and maintenance that found nothing to do
 * @param reads those rolled back too, as their answers were seen
 * @param removed the versions of other transactions that it deletes or updates
 * @param removedFrom their places
 */
record Effect(
    Set<Statement.Kind> kinds,
    List<Condition> reads,
    List<Version> removed,
    List<Version> added,
    Set<Place> removedFrom,
    Set<Place> moved,
    boolean byDuckDb) {

  boolean has(Statement.Kind kind) {
    return kinds.contains(kind);
  }

  boolean alters() {
    return kinds.stream().anyMatch(Statement.Kind::alters);
  }

  /** A delete that has found nothing counts, as the transaction relies on that. */
  boolean changesRows() {
    return !has(Statement.Kind.DROP) && (!added.isEmpty() || has(Statement.Kind.CHANGE_ROWS));
  }

  boolean appendsBlindly() {
    return !added.isEmpty() && reads.isEmpty() && removed.isEmpty() && !byDuckDb;
  }

  boolean hasRead(Version version) {
    return reads.stream().anyMatch(filter -> filter.matches(version.row));
  }

  boolean surelyMoves() {
    return moved.stream().anyMatch(place -> !place.equals(Place.UNKNOWN));
  }

  boolean needsSnapshot() {
    return !removed.isEmpty()
        || !added.isEmpty()
        || surelyMoves()
        || kinds.stream().anyMatch(Statement.Kind::defines);
  }

  /** With the versions that its replay has written, which are those that later ones see. */
  Effect adding(List<Version> versions) {
    return new Effect(kinds, reads, removed, versions, removedFrom, moved, byDuckDb);
  }
}
