package dev.pintail.model;

import dev.pintail.internal.value.IntervalText;
import dev.pintail.model.value.Values;
import java.io.Serializable;

/**
 * A span of time. The parts stay apart because months and days vary in length, so one month does
 * not {@code equal} thirty days, although {@link Values#compare} ranks them the same.
 */
public record Interval(int months, int days, long micros) implements Serializable {
  @Override
  public String toString() {
    return IntervalText.format(this);
  }
}
