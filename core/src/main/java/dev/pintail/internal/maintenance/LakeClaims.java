package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.maintenance.Claim;
import dev.pintail.maintenance.Claims;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.storage.Storage;
import java.util.List;
import java.util.Objects;

/** Runs each use of the claims as a catalog transaction. */
record LakeClaims(Catalog catalog, Storage storage, Ownership ownership) implements Claims {
  private static final int ATTEMPTS = 10;

  @Override
  public String markOf(String path) {
    return StoredClaims.markOf(path, catalog.dataPath());
  }

  @Override
  public List<Claim> all() {
    return catalog.read(
        session -> {
          StoredClaims stored = in(session);
          return stored.standing().stream().map(stored::read).toList();
        });
  }

  @Override
  public void make(Claim claim, Options seen, Runnable commit) {
    if (!claim.holder().matches("[A-Za-z0-9-]+")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A claim's holder can have only letters, digits and hyphens.");
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      // A transaction of its own, as the claim must be durable before anything relies on it.
      String name = catalog.write(seen.settings(), session -> add(session, claim, seen));
      if (catalog.write(seen.settings(), session -> complete(in(session), name, commit))) {
        return;
      }
    }
    throw ErrorCode.CONFLICT.error(
        "Others keep publishing or importing the same table. Try again.");
  }

  @Override
  public void release(String holder, Options seen, Runnable first) {
    catalog.change(
        seen.settings(),
        session -> {
          // In a copy of the catalog, the claim and its files would be the original's.
          ownership.require(session);
          first.run();
          in(session).deleteAll(holder);
        });
  }

  private String add(CatalogSession session, Claim claim, Options seen) {
    OptionKey deletion = OptionKey.global(Options.LAST_FILE_DELETION);
    if (!Objects.equals(OptionStore.read(session).get().get(deletion), seen.stored().get(deletion))
        && claim.files().stream().anyMatch(path -> storage.find(path).isEmpty())) {
      throw ErrorCode.CONFLICT.error("Cleanup has just deleted files that were needed. Try again.");
    }
    return in(session).add(claim, ownership.standing(session).doubt().isPresent());
  }

  /** False if another claim of the same holder has been completed, and has ended this one. */
  private static boolean complete(StoredClaims stored, String name, Runnable commit) {
    boolean stands = stored.standing().contains(name);
    if (stands) {
      commit.run();
      stored.keepOnly(name);
    }
    return stands;
  }

  private StoredClaims in(CatalogSession session) {
    return new StoredClaims(session, storage, catalog.dataPath());
  }
}
