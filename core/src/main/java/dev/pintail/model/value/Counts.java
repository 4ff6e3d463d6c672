package dev.pintail.model.value;

import java.util.Locale;

/** Numbers in sentences. */
public final class Counts {
  private Counts() {}

  public static String of(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as {@code 1 file} and {@code 1,200 files}. */
  public static String of(long count, String noun) {
    return of(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String percent(double share) {
    return share > 0 && share < 0.005 ? "<1%" : Math.round(share * 100) + "%";
  }
}
