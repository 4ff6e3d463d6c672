package dev.pintail.internal.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The state that a list of steps leads to. Steps are applied when it is asked for, so adding one
 * and taking it back cost nothing; taking back one that was applied costs a replay.
 */
final class Fold<S> {
  private final Supplier<S> start;
  private final List<Consumer<S>> steps = new ArrayList<>();
  private S state;
  private int applied;

  Fold(Supplier<S> start) {
    this.start = start;
    this.state = start.get();
  }

  void add(Consumer<S> step) {
    steps.add(step);
  }

  void removeLast() {
    steps.remove(steps.size() - 1);
    if (applied > steps.size()) {
      state = start.get();
      applied = 0;
    }
  }

  S get() {
    while (applied < steps.size()) {
      steps.get(applied++).accept(state);
    }
    return state;
  }
}
