package dev.pintail.bench.harness;

/** Stops a workload whose answer is wrong, so that it reports no time. */
public final class Checks {
  private Checks() {}

  public static void expect(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException(
          "Wrong answer for %s: expected %s, got %s".formatted(what, expected, actual));
    }
  }
}
