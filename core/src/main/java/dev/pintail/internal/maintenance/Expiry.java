package dev.pintail.internal.maintenance;

import dev.pintail.model.Options;
import dev.pintail.model.Snapshot;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Which snapshots expire. The newest never does. */
public interface Expiry {
  /** Whether a snapshot expires, given the one that follows it. */
  boolean takes(Snapshot snapshot, Snapshot next);

  /**
   * As {@code expire_older_than} says. The snapshot that was current at the cutoff stays, however
   * old it is, so that the lake can be read as it was at any moment of its retention.
   */
  static Expiry routine(Options options) {
    Instant cutoff = options.expiryCutoff().orElse(Instant.MIN);
    return (snapshot, next) -> snapshot.time().isBefore(cutoff) && !next.time().isAfter(cutoff);
  }

  static Expiry olderThan(Instant cutoff) {
    return (snapshot, next) -> snapshot.time().isBefore(cutoff);
  }

  static Expiry versions(Collection<?> ids) {
    Set<?> chosen = new HashSet<>(ids);
    return (snapshot, next) -> chosen.contains(snapshot.id());
  }

  /** Those that expire, of all the lake's snapshots in their order. */
  default List<Snapshot> among(List<Snapshot> all) {
    return IntStream.range(0, all.size() - 1)
        .filter(i -> takes(all.get(i), all.get(i + 1)))
        .mapToObj(all::get)
        .toList();
  }
}
