package dev.pintail.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.internal.maintenance.StoredClaims;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.storage.Storage;
import java.util.List;
import java.util.Objects;

/**
 * The claims on a lake's files. They change only under the write lock, which cleanup holds as it
 * deletes.
 */
public final class Claims {
  private final Catalog catalog;
  private final Storage storage;
  private final Ownership ownership;

  public Claims(Catalog catalog, Storage storage, Ownership ownership) {
    this.catalog = catalog;
    this.ownership = ownership;
    this.storage = storage;
  }

  /** The first half of a UUID, which stands for one of the lake's files wherever the lake is. */
  public String markOf(String path) {
    return StoredClaims.markOf(path, catalog.dataPath());
  }

  public List<Claim> all() {
    return catalog.read(
        session -> {
          StoredClaims stored = in(session);
          return stored.standing().stream().map(stored::read).toList();
        });
  }

  /**
   * Makes a claim, and runs {@code commit} while no other claim can be made. The holder's earlier
   * claim stands until that has succeeded.
   *
   * @param seen the lake's options from before the claim's files were chosen
   * @throws LakeException with {@link ErrorCode#CONFLICT} if one of the files is gone already
   */
  public void make(Claim claim, Options seen, Runnable commit) {
    boolean done = false;
    while (!done) {
      // A transaction of its own, as the claim must be durable before anything relies on it.
      String name = catalog.write(seen.settings(), session -> add(session, claim, seen));
      done =
          catalog.write(
              seen.settings(),
              session -> {
                StoredClaims stored = in(session);
                // Another claim of the same holder may have been completed in between.
                boolean stands = stored.standing().contains(name);
                if (stands) {
                  commit.run();
                  stored.keepOnly(name);
                }
                return stands;
              });
    }
  }

  /** Runs {@code first} while no claim can be made, and then gives up a holder's claim. */
  public void release(String holder, Options seen, Runnable first) {
    catalog.write(
        seen.settings(),
        session -> {
          // In a copy of the catalog, the claim and its files would be the original's.
          ownership.require(session);
          first.run();
          in(session).deleteAll(holder);
          return true;
        });
  }

  private String add(CatalogSession session, Claim claim, Options seen) {
    OptionKey deletion = OptionKey.global(Options.LAST_FILE_DELETION);
    if (!Objects.equals(OptionStore.read(session).get().get(deletion), seen.stored().get(deletion))
        && claim.files().stream().anyMatch(path -> storage.find(path).isEmpty())) {
      throw new LakeException(
          ErrorCode.CONFLICT, "Cleanup has just deleted files that were needed. Try again.");
    }
    return in(session).add(claim, ownership.standing(session).doubt().isPresent());
  }

  private StoredClaims in(CatalogSession session) {
    return new StoredClaims(session, storage, catalog.dataPath());
  }
}
