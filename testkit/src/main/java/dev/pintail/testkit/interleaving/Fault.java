package dev.pintail.testkit.interleaving;

/**
 * One call that fails.
 *
 * @param skipped how many calls of its kind succeed first
 * @param afterwards whether the call is made before it fails
 */
public record Fault(Kind kind, int skipped, boolean afterwards) {
  /** Which calls count. */
  public enum Kind {
    STORAGE,
    CONNECTION,
    /** The request that commits a snapshot. */
    COMMIT
  }
}
