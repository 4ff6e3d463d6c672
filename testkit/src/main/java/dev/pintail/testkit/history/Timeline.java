package dev.pintail.testkit.history;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** What the lake must hold at each snapshot. Snapshot ids count up from 0 without gaps. */
final class Timeline {
  private final List<LakeState> states = new ArrayList<>(List.of(LakeState.EMPTY));
  private final NavigableSet<Long> unexpired = new TreeSet<>(List.of(0L));

  long newest() {
    return states.size() - 1L;
  }

  LakeState current() {
    return at(newest());
  }

  /** Expired snapshots are remembered too. */
  LakeState at(long snapshot) {
    return snapshot < 0 ? LakeState.EMPTY : states.get((int) snapshot);
  }

  List<Long> unexpired() {
    return List.copyOf(unexpired);
  }

  void add(LakeState state) {
    states.add(state);
    unexpired.add(newest());
  }

  void expire(Collection<Long> snapshots) {
    snapshots.stream().filter(snapshot -> snapshot != newest()).forEach(unexpired::remove);
  }

  /** The earliest start of a change feed up to {@code last} that no expiry has touched. */
  long intactSince(long last) {
    long first = last;
    while (unexpired.contains(first - 1)) {
      first--;
    }
    // What a snapshot deleted is only kept for as long as the snapshot before it.
    return first == 0 ? 0 : first + 1;
  }
}
