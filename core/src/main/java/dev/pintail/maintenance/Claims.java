package dev.pintail.maintenance;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Options;
import java.util.List;

/**
 * The claims on a lake's files. They change only under the write lock, which cleanup holds as it
 * deletes.
 */
public interface Claims {
  /** The first half of a UUID, which stands for one of the lake's files wherever the lake is. */
  String markOf(String path);

  List<Claim> all();

  /**
   * Makes a claim, and runs {@code commit} while no other claim can be made. The holder's earlier
   * claim stands until that has succeeded.
   *
   * @param seen the lake's options from before the claim's files were chosen
   * @throws LakeException with {@link ErrorCode#CONFLICT} if one of the files is gone already
   */
  void make(Claim claim, Options seen, Runnable commit);

  /** Runs {@code first} while no claim can be made, and then gives up a holder's claim. */
  void release(String holder, Options seen, Runnable first);
}
