package dev.pintail.bench.report;

import dev.pintail.bench.harness.Contender;
import java.util.List;

/**
 * Draws Pintail's speed against the reference. The scale is logarithmic, so a loss looks as large
 * as the same win.
 */
public final class RatioChart {
  private static final int WIDTH = 960;
  private static final int PLOT_LEFT = 480;
  private static final int PLOT_WIDTH = 420;
  private static final int TOP = 60;
  private static final int ROW_HEIGHT = 24;

  private final List<Row> rows;
  private final int lowestPower;
  private final int highestPower;

  public RatioChart(List<Row> all) {
    rows = all.stream().filter(row -> Double.isFinite(power(row))).toList();
    lowestPower =
        (int) Math.floor(rows.stream().mapToDouble(RatioChart::power).reduce(-1, Math::min));
    highestPower =
        (int) Math.ceil(rows.stream().mapToDouble(RatioChart::power).reduce(1, Math::max));
  }

  public String svg() {
    int bottom = TOP + rows.size() * ROW_HEIGHT;
    StringBuilder svg = new StringBuilder();
    svg.append(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %s %s' font-family='sans-serif' font-size='13'>\n"
            .formatted(WIDTH, bottom + 36));
    svg.append("<rect width='100%' height='100%' fill='white'/>\n");
    svg.append(
        text(
            WIDTH / 2,
            22,
            "middle",
            "Pintail's speed as a multiple of the reference's: right of 1× is faster"));
    svg.append(text(WIDTH / 2, 42, "middle", "Orange bars miss a target"));
    for (int power = lowestPower; power <= highestPower; power++) {
      svg.append(
          "<path d='M%s %sV%s' stroke='%s'/>\n"
              .formatted(x(power), TOP, bottom, power == 0 ? "black" : "#ddd"));
      svg.append(text(x(power), bottom + 18, "middle", Unit.rounded(Math.pow(2, power)) + "×"));
    }
    for (int index = 0; index < rows.size(); index++) {
      svg.append(bar(rows.get(index), TOP + index * ROW_HEIGHT));
    }
    return svg.append("</svg>\n").toString();
  }

  private String bar(Row row, int top) {
    int left = Math.min(x(0), x(power(row)));
    int right = Math.max(x(0), x(power(row)));
    String colour = row.targets().stream().anyMatch(Target::missed) ? "#d55e00" : "#0072b2";
    return text(PLOT_LEFT - 12, top + 16, "end", row.name())
        + "<rect x='%s' y='%s' width='%s' height='16' fill='%s'/>\n"
            .formatted(left, top + 4, Math.max(2, right - left), colour)
        + text(
            right + 6,
            top + 16,
            "start",
            Unit.rounded(row.speedAgainst(Contender.REFERENCE)) + "×");
  }

  private static String text(int x, int y, String anchor, String text) {
    return "<text x='%s' y='%s' text-anchor='%s'>%s</text>\n"
        .formatted(x, y, anchor, text.replace("&", "&amp;").replace("<", "&lt;"));
  }

  private int x(double power) {
    return PLOT_LEFT
        + (int) Math.round(PLOT_WIDTH * (power - lowestPower) / (highestPower - lowestPower));
  }

  private static double power(Row row) {
    return Math.log(row.speedAgainst(Contender.REFERENCE)) / Math.log(2);
  }
}
