package dev.pintail.internal.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.state.DeletionSignal;
import dev.pintail.internal.catalog.state.DeletionStore;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.maintenance.Claim;
import dev.pintail.maintenance.Claims;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Options;
import dev.pintail.model.TableId;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A claim is stored before its maker looks for deletions, and a deletion before its cleanup looks
 * for claims, so at least one of the two sees the other.
 */
record LakeClaims(Catalog catalog, Storage storage, Ownership ownership) implements Claims {
  private static final int PARALLEL_LOOKS = 16;

  @Override
  public String markOf(String path) {
    return StoredClaims.markOf(path, catalog.dataPath());
  }

  @Override
  public List<Claim> all() {
    return List.copyOf(StoredClaims.standing(catalog, storage, Set.of()).values());
  }

  @Override
  public void make(Claim claim, Options seen, Runnable commit, Predicate<Claim> outlasts) {
    if (!claim.holder().matches("[A-Za-z0-9-]+")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A claim's holder can have only letters, digits and hyphens.");
    }
    inTurn(
        claim.holder(),
        stored -> {
          List<String> replaced =
              stored.namesOf(claim.holder()).stream()
                  .filter(name -> stored.readIfIntact(name).filter(outlasts).isEmpty())
                  .toList();
          String name = stored.add(claim, ownership.look().doubt().isPresent(), seen.settings());
          Optional<String> obstacle = obstacleTo(claim, seen);
          if (obstacle.isPresent()) {
            stored.delete(List.of(name), seen.settings());
            throw new LakeException(ErrorCode.CONFLICT, obstacle.get());
          }
          commitAnd(commit, () -> stored.replace(replaced, name, seen.settings()));
        });
  }

  @Override
  public void release(String holder, Options seen, Runnable first) {
    inTurn(
        holder,
        stored -> {
          // In a copy of the catalog, the claim and its files would be the original's.
          ownership.require();
          commitAnd(first, () -> stored.delete(stored.namesOf(holder), seen.settings()));
        });
  }

  /** Holders queue as writers do, each at an id that no table has. */
  private void inTurn(String holder, Consumer<StoredClaims> work) {
    long id =
        UUID.nameUUIDFromBytes(holder.getBytes(UTF_8)).getMostSignificantBits() | Long.MIN_VALUE;
    catalog
        .turns()
        .take(
            Set.of(new TableId(id)),
            () -> {
              work.accept(new StoredClaims(catalog, storage));
              return true;
            });
  }

  /** What has been committed is not reported as cancelled. */
  private static void commitAnd(Runnable commit, Runnable record) {
    Cancellation.committing(
        () -> {
          commit.run();
          return new Cancellation()
              .run(
                  () -> {
                    record.run();
                    return true;
                  });
        });
  }

  private Optional<String> obstacleTo(Claim claim, Options seen) {
    record Deletions(@Nullable String signal, List<DeletionStore.Pending> pending) {}
    Deletions now =
        catalog.read(
            session ->
                new Deletions(
                    OptionStore.read(session).get().get(DeletionSignal.KEY),
                    DeletionStore.pending(session, catalog.dataPath())));
    if (!now.pending.isEmpty() && isAnyDoomed(claim, now.pending)) {
      return Optional.of(
          "A cleanup is deleting files that are needed. Try again; if it was killed, run another"
              + " first.");
    }
    if (!Objects.equals(now.signal, seen.stored().get(DeletionSignal.KEY))
        && isAnyMissing(claim.files())) {
      return Optional.of("Cleanup has just deleted files that were needed. Try again.");
    }
    return Optional.empty();
  }

  private boolean isAnyDoomed(Claim claim, List<DeletionStore.Pending> pending) {
    ClaimedFiles claimed = new ClaimedFiles(catalog, storage);
    claimed.add(claim);
    return pending.stream()
        .flatMap(batch -> batch.paths().stream())
        .anyMatch(
            path ->
                claimed.isNeeded(path)
                    || (claimed.isForeign(path) && storage.find(path).isPresent()));
  }

  private boolean isAnyMissing(List<String> paths) {
    AtomicBoolean missing = new AtomicBoolean();
    Parallel.forEach(
        paths, PARALLEL_LOOKS, path -> missing.compareAndSet(false, storage.find(path).isEmpty()));
    return missing.get();
  }
}
