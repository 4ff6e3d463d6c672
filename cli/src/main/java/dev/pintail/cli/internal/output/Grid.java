package dev.pintail.cli.internal.output;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of a table that is being drawn. */
final class Grid {
  /** The rule and the spaces beside each column. */
  static final int COLUMN_OVERHEAD = 3;

  /** A longer value sticks out, so that it does not pad every other row to its length. */
  private static final int MAX_WIDTH = 500;

  private static final String NULL = "NULL";

  private final List<Rows.Column> columns;
  private final List<String> header;
  private final int[] widths;

  Grid(List<Rows.Column> columns) {
    this.columns = columns;
    this.header = columns.stream().map(column -> Printable.line(column.name())).toList();
    this.widths = new int[columns.size()];
    widenFor(header);
  }

  /** The current row, as it is shown. */
  static List<String> cells(Rows rows) {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < rows.columns().size(); i++) {
      cells.add(cell(rows.text(i)));
    }
    return cells;
  }

  Grid copy() {
    Grid copy = new Grid(columns);
    System.arraycopy(widths, 0, copy.widths, 0, widths.length);
    return copy;
  }

  boolean hasWidthsOf(Grid other) {
    return Arrays.equals(widths, other.widths);
  }

  int width(int column) {
    return widths[column];
  }

  void widenFor(List<String> cells) {
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, Printable.width(cells.get(i))));
    }
  }

  /** A whole table, wide enough for its rows. */
  void draw(List<List<String>> rows, Writer out) throws IOException {
    rows.forEach(this::widenFor);
    drawHeader(out);
    for (List<String> cells : rows) {
      drawRow(cells, out);
    }
    drawBottom(out);
  }

  void drawHeader(Writer out) throws IOException {
    drawRule("┌", "┬", "┐", out);
    drawRow(header, out);
    drawRule("├", "┼", "┤", out);
  }

  void drawRow(List<String> cells, Writer out) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - Printable.width(cell)));
      boolean alignRight = columns.get(i).isNumber();
      line.append("│ ")
          .append(alignRight ? padding : cell)
          .append(alignRight ? cell : padding)
          .append(' ');
    }
    out.append(line.append("│\n"));
  }

  void drawBottom(Writer out) throws IOException {
    drawRule("└", "┴", "┘", out);
  }

  private void drawRule(String left, String middle, String right, Writer out) throws IOException {
    for (int i = 0; i < widths.length; i++) {
      out.append(i == 0 ? left : middle).append("─".repeat(widths[i] + 2));
    }
    out.append(right).append('\n');
  }

  private static String cell(@Nullable String text) {
    if (text == null) {
      return NULL;
    }
    return text.strip().equals(NULL) ? "'" + Printable.line(text) + "'" : Printable.line(text);
  }
}
