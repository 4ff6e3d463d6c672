package dev.pintail.maintenance;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Options;
import java.util.List;
import java.util.function.Predicate;

/**
 * The claims on a lake's files. Those who make or release the same holder's take turns, without the
 * lake's write lock. One that stalls can lose its turn, so its own writes must be conditional.
 */
public interface Claims {
  /** The first half of a UUID, which stands for one of the lake's files wherever the lake is. */
  String markOf(String path);

  List<Claim> all();

  /**
   * Makes a claim, and runs {@code commit} in its holder's turn. The holder's earlier claim stands
   * until that has succeeded.
   *
   * @param seen the lake's options from before the claim's files were chosen
   * @throws LakeException with {@link ErrorCode#CONFLICT} if one of the files is gone already, or a
   *     cleanup is deleting it
   */
  default void make(Claim claim, Options seen, Runnable commit) {
    make(claim, seen, commit, earlier -> false);
  }

  /**
   * The same, but for the holder's earlier claims that {@code outlasts} picks, which go on
   * standing: those whose makers may have stalled, and could commit after this one.
   */
  void make(Claim claim, Options seen, Runnable commit, Predicate<Claim> outlasts);

  /** Runs {@code first} in a holder's turn, and then gives up its claim. */
  void release(String holder, Options seen, Runnable first);
}
