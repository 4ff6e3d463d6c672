package dev.pintail.internal.maintenance;

import dev.pintail.model.Options;
import java.time.Instant;
import java.util.Optional;

/**
 * Which unused files a cleanup or an orphan removal is asked to delete.
 *
 * @param cutoff files are deleted if they have been unused since before this time
 * @param deliberate whether the user gave the cutoff for this very run. Only then is a file taken
 *     that is not provably one that the lake wrote
 */
public record Deletion(Instant cutoff, boolean deliberate) {
  /** What {@code cleanup_all} asks for. */
  public static final Deletion ALL = new Deletion(Instant.MAX, true);

  /** Empty if the lake has turned routine deletion off. */
  public static Optional<Deletion> routine(Options options) {
    return options.deletionCutoff().map(cutoff -> new Deletion(cutoff, false));
  }
}
