package dev.pintail.testkit.history;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The one source of choices and of new identities in a history, so that a seed repeats it. */
final class Dice {
  private final SplittableRandom random;
  private long lastKey;
  private int lastId;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  /** Both ends are inclusive. */
  int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Up to {@code most} different choices, and at least one if there is any. */
  <T> List<T> some(List<T> choices, int most) {
    List<T> left = new ArrayList<>(choices);
    List<T> chosen = new ArrayList<>();
    for (int wanted = between(1, most); wanted > 0 && !left.isEmpty(); wanted--) {
      chosen.add(left.remove(below(left.size())));
    }
    return chosen;
  }

  long newKey() {
    return ++lastKey;
  }

  int newId() {
    return ++lastId;
  }
}
