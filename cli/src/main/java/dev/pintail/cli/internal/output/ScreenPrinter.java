package dev.pintail.cli.internal.output;

import dev.pintail.model.value.Counts;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Draws as much of a table as fits on a screen, and says what it left out. */
public final class ScreenPrinter extends TablePrinter {
  /** The header, the rules, the row count, the time and the prompt. */
  private static final int OTHER_LINES = 8;

  private static final int MIN_ROWS = 5;
  private static final int MIN_COLUMN_WIDTH = 12;

  private final int screenWidth;
  private final int maxRows;

  public ScreenPrinter(int screenWidth, int screenHeight) {
    this.screenWidth = screenWidth;
    this.maxRows = Math.max(MIN_ROWS, screenHeight - OTHER_LINES);
  }

  @Override
  void draw(Rows rows, Writer out) throws IOException {
    List<List<String>> shown = new ArrayList<>();
    while (rows.next()) {
      if (shown.size() < maxRows) {
        shown.add(Grid.cells(rows));
      }
    }
    Grid whole = new Grid(rows.columns());
    shown.forEach(whole::widenFor);
    int columnCount = rows.columns().size();
    while (columnCount > 1 && !fits(whole, columnCount, MIN_COLUMN_WIDTH)) {
      columnCount--;
    }
    int limit = screenWidth;
    while (limit > MIN_COLUMN_WIDTH && !fits(whole, columnCount, limit)) {
      limit--;
    }
    draw(rows.columns().subList(0, columnCount), shown, limit, out);

    out.append(Counts.of(rows.count(), "row"));
    if (rows.count() > shown.size()) {
      out.append(" (first " + shown.size() + " shown)");
    }
    if (columnCount < rows.columns().size()) {
      out.append(", " + rows.columns().size() + " columns (first " + columnCount + " shown)");
    }
    out.append('\n');
  }

  private boolean fits(Grid grid, int columnCount, int limit) {
    return IntStream.range(0, columnCount)
            .map(i -> Math.min(limit, grid.width(i)) + Grid.COLUMN_OVERHEAD)
            .sum()
        < screenWidth;
  }

  private static void draw(
      List<Rows.Column> columns, List<List<String>> rows, int limit, Writer out)
      throws IOException {
    List<Rows.Column> cutColumns = new ArrayList<>();
    for (Rows.Column column : columns) {
      cutColumns.add(new Rows.Column(cut(Printable.line(column.name()), limit), column.type()));
    }
    List<List<String>> cutRows =
        rows.stream().map(cells -> cells.stream().map(cell -> cut(cell, limit)).toList()).toList();
    new Grid(cutColumns).draw(cutRows, out);
  }

  private static String cut(String cell, int limit) {
    return Printable.width(cell) > limit ? Printable.shorten(cell, limit) : cell;
  }
}
