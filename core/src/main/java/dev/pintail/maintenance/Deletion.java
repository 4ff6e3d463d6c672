package dev.pintail.maintenance;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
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

  /** From a procedure's arguments. */
  public static Deletion of(Optional<Instant> olderThan, boolean all, Options options) {
    if (all) {
      return ALL;
    }
    return olderThan
        .map(cutoff -> new Deletion(cutoff, true))
        .or(() -> routine(options))
        .orElseThrow(
            () ->
                new LakeException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The lake's option delete_older_than is empty, so give older_than or"
                        + " cleanup_all."));
  }
}
