package dev.pintail.testkit.interleaving;

import java.util.Set;

/**
 * Where something is stored. The model knows nothing of storage, and only compares the places that
 * a lake names.
 *
 * @param holder a data file or an inlined table
 * @param part an inlined row or deletion; empty for all of a file
 */
public record Place(String holder, String part) {
  /** For a lake that cannot tell: any place in the table, or none. */
  public static final Place UNKNOWN = new Place("", "");

  private static final String FILE = "file ";

  public static Place inFile(Object file, String part) {
    return new Place(FILE + file, part);
  }

  boolean isDeletion() {
    return holder.startsWith(FILE) && !part.isEmpty();
  }

  boolean mayOverlap(Place other) {
    return equals(other)
        || equals(UNKNOWN)
        || other.equals(UNKNOWN)
        || (holder.equals(other.holder) && (part.isEmpty() || other.part.isEmpty()));
  }

  static boolean surelyMeet(Set<Place> some, Set<Place> others) {
    return some.stream().anyMatch(place -> !place.equals(UNKNOWN) && others.contains(place));
  }

  static boolean mayMeet(Set<Place> some, Set<Place> others) {
    return some.stream().anyMatch(place -> others.stream().anyMatch(place::mayOverlap));
  }
}
