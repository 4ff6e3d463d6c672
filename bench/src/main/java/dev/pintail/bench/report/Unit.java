package dev.pintail.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** What a figure counts. */
public enum Unit {
  MILLISECONDS,
  COMMITS_PER_SECOND,
  MEGABYTES,
  COUNT;

  String format(double value) {
    return switch (this) {
      case MILLISECONDS -> value < 1000 ? rounded(value) + " ms" : rounded(value / 1000) + " s";
      case COMMITS_PER_SECOND -> rounded(value) + "/s";
      case MEGABYTES -> rounded(value) + " MB";
      case COUNT -> String.format(Locale.ROOT, "%,.0f", value);
    };
  }

  /** Three significant digits, which is more than repeated runs agree on. */
  static String rounded(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "NaN" : "∞";
    }
    return BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
