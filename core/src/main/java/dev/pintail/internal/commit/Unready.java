package dev.pintail.internal.commit;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.util.Optional;

/** Why an attempt has to give up the lock, and come back. It is the cause of a refusal. */
final class Unready extends Exception {
  enum Need {
    /** To look into files, or to read much of the catalog, because of what rivals have done. */
    CATCH_UP,
    /** To write delete files for a snapshot id that is still free. */
    STAMPS,
    /** To see whether the transaction's files are still there. */
    FILE_CHECK,
    /** To let another writer go first. */
    TURN
  }

  private final Need need;

  private Unready(Need need) {
    super(need.name(), null, false, false);
    this.need = need;
  }

  /** The user sees it only if the commit runs out of attempts. */
  static LakeException refusal(Need need) {
    return ErrorCode.CONFLICT.error(
        new Unready(need),
        "Transaction conflict: other writers changed the lake faster than this transaction could"
            + " follow. Nothing was committed; run the transaction again.");
  }

  static Optional<Need> needOf(LakeException failure) {
    return failure.code() == ErrorCode.CONFLICT && failure.getCause() instanceof Unready unready
        ? Optional.of(unready.need)
        : Optional.empty();
  }
}
