package dev.pintail.bench.report;

/**
 * A limit that Pintail should keep.
 *
 * @param measured NaN if a contender that it needs did not run
 * @param suffix what follows the measured figure when it is shown
 */
public record Target(String wording, double measured, String suffix, boolean met) {
  public boolean missed() {
    return !met && !Double.isNaN(measured);
  }

  String verdict() {
    if (Double.isNaN(measured)) {
      return "not measured";
    }
    return (met ? "met" : "**missed**")
        + (suffix.isEmpty() ? "" : " (" + Unit.rounded(measured) + suffix + ")");
  }
}
