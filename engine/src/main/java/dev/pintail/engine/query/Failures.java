package dev.pintail.engine.query;

import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;

/** Words what a statement may throw. */
public final class Failures {
  private Failures() {}

  /** Any failure, as one that a user can be shown. */
  public static LakeException explain(Throwable failure) {
    if (failure instanceof LakeException known) {
      // An interrupt closes the file that is being read or written.
      return known.code() == ErrorCode.STORAGE && Thread.currentThread().isInterrupted()
          ? Cancellation.failure()
          : known;
    }
    if (failure instanceof StackOverflowError) {
      return ErrorCode.LIMIT.error("The statement is nested too deeply.");
    }
    if (failure instanceof OutOfMemoryError) {
      return new LakeException(
          ErrorCode.LIMIT,
          "The statement needs more memory than Java was given. Raise -Xmx.",
          failure);
    }
    return new LakeException(
        ErrorCode.INTERNAL, "Internal error, which is a bug in Pintail: " + failure, failure);
  }
}
