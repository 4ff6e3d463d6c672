package dev.pintail.model.file;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Snapshot;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The deleted positions of one data file, each stamped with the snapshot that deleted it. */
public final class Deletions implements Serializable {
  public static final Deletions NONE = new Deletions(new TreeMap<>());

  private final NavigableMap<Long, RoaringBitmap> byStamp;

  private Deletions(NavigableMap<Long, RoaringBitmap> byStamp) {
    this.byStamp = byStamp;
  }

  public static Deletions of(long stamp, RoaringBitmap positions) {
    return new Builder().add(stamp, positions).build();
  }

  /** A row's position as bitmaps hold it. */
  public static int position(long position) {
    if (position < 0 || position > Integer.MAX_VALUE) {
      throw ErrorCode.LIMIT.error(
          "Row %s of a file cannot be marked as deleted: positions go from 0 to %s.",
          position, Integer.MAX_VALUE);
    }
    return (int) position;
  }

  public boolean isEmpty() {
    return byStamp.isEmpty();
  }

  public long count() {
    return byStamp.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  /** How many positions each snapshot deleted. */
  public Map<Long, Long> countsByStamp() {
    Map<Long, Long> counts = new TreeMap<>();
    byStamp.forEach((stamp, positions) -> counts.put(stamp, positions.getLongCardinality()));
    return counts;
  }

  public long firstStamp() {
    return byStamp.firstKey();
  }

  public long lastStamp() {
    return byStamp.lastKey();
  }

  public Deletions plus(Deletions other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    Builder both = new Builder();
    byStamp.forEach(both::add);
    other.byStamp.forEach(both::add);
    return both.build();
  }

  /** Only the deletions whose stamp passes the test. */
  public Deletions stamped(LongPredicate test) {
    NavigableMap<Long, RoaringBitmap> kept = new TreeMap<>(byStamp);
    kept.keySet().removeIf(stamp -> !test.test(stamp));
    return new Deletions(kept);
  }

  public Deletions without(RoaringBitmap positions) {
    Builder rest = new Builder();
    byStamp.forEach((stamp, some) -> rest.add(stamp, RoaringBitmap.andNot(some, positions)));
    return rest.build();
  }

  /** The earliest stamp of any of the positions. */
  public OptionalLong firstStampAmong(RoaringBitmap positions) {
    return byStamp.entrySet().stream()
        .filter(some -> RoaringBitmap.intersects(some.getValue(), positions))
        .mapToLong(Map.Entry::getKey)
        .findFirst();
  }

  /** The deletions that a reader at this snapshot sees. */
  public Deletions at(long snapshot) {
    return stamped(stamp -> Snapshot.hasHappened(stamp, snapshot));
  }

  /** A new bitmap of all the positions. */
  public RoaringBitmap positions() {
    return RoaringBitmap.or(byStamp.values().iterator());
  }

  /** The stamps, in the order of {@link #positions}. */
  public long[] stamps() {
    int[] sorted = positions().toArray();
    long[] stamps = new long[sorted.length];
    byStamp.forEach(
        (stamp, positions) -> {
          int next = 0;
          for (IntIterator each = positions.getIntIterator(); each.hasNext(); next++) {
            int position = each.next();
            if (sorted[next] != position) {
              next = Arrays.binarySearch(sorted, next, sorted.length, position);
            }
            stamps[next] = stamp;
          }
        });
    return stamps;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Deletions deletions && byStamp.equals(deletions.byStamp);
  }

  /** Equal bitmaps may be stored in different ways, and then their hashes differ. */
  @Override
  public int hashCode() {
    return countsByStamp().hashCode();
  }

  /** Collects deletions. A position that is added twice keeps the earlier stamp. */
  public static final class Builder {
    private final NavigableMap<Long, RoaringBitmap> byStamp = new TreeMap<>();

    // Positions mostly come in runs of one stamp.
    private @Nullable RoaringBitmap last;
    private long lastStamp;

    public Builder add(long stamp, long position) {
      bitmap(stamp).add(position(position));
      return this;
    }

    public Builder add(long stamp, RoaringBitmap positions) {
      bitmap(stamp).or(positions);
      return this;
    }

    public Deletions build() {
      NavigableMap<Long, RoaringBitmap> disjoint = new TreeMap<>();
      RoaringBitmap seen = new RoaringBitmap();
      byStamp.forEach(
          (stamp, positions) -> {
            RoaringBitmap fresh = RoaringBitmap.andNot(positions, seen);
            seen.or(fresh);
            if (!fresh.isEmpty()) {
              disjoint.put(stamp, fresh);
            }
          });
      return new Deletions(disjoint);
    }

    private RoaringBitmap bitmap(long stamp) {
      if (last == null || stamp != lastStamp) {
        last = byStamp.computeIfAbsent(stamp, unused -> new RoaringBitmap());
        lastStamp = stamp;
      }
      return last;
    }
  }
}
