package dev.pintail.testkit.history;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The one source of choices and of new identities in a history, so that a seed repeats it. */
public final class Dice {
  private final SplittableRandom random;
  private long lastKey;
  private int lastId;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  /** Both ends are inclusive. */
  public int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  public boolean percent(int chance) {
    return below(100) < chance;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Up to {@code most} different choices, and at least one if there is any. */
  public <T> List<T> some(List<T> choices, int most) {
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

  public int newId() {
    return ++lastId;
  }
}
