package dev.pintail.cli.internal.output;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.value.Counts;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/**
 * Draws every row. To bound memory it measures a block of rows at a time, and starts a wider table
 * when a block needs one.
 */
class TablePrinter implements Printer {
  private static final int BLOCK_CELLS = 100_000;
  private static final int BLOCK_CHARS = 4_000_000;

  @Override
  public final void print(Rows rows, Writer out) throws IOException {
    if (rows.isPlan()) {
      while (rows.next()) {
        out.append(Printable.lines(requireNonNullElse(rows.text(1), "").stripTrailing()))
            .append('\n');
      }
    } else {
      draw(rows, out);
    }
  }

  @Override
  public final void printChanged(long count, Writer out) throws IOException {
    out.append(Counts.of(count, "row")).append(" changed\n");
  }

  void draw(Rows rows, Writer out) throws IOException {
    Grid grid = new Grid(rows.columns());
    long count = 0;
    List<List<String>> block = nextBlock(rows);
    do {
      Grid previous = grid.copy();
      block.forEach(grid::widenFor);
      if (count == 0) {
        grid.drawHeader(out);
      } else if (!grid.hasWidthsOf(previous)) {
        previous.drawBottom(out);
        grid.drawHeader(out);
      }
      for (List<String> cells : block) {
        grid.drawRow(cells, out);
      }
      count += block.size();
      block = nextBlock(rows);
    } while (!block.isEmpty());
    grid.drawBottom(out);
    if (count != 1) {
      out.append(Counts.of(count, "row")).append('\n');
    }
  }

  private static List<List<String>> nextBlock(Rows rows) {
    List<List<String>> block = new ArrayList<>();
    long chars = 0;
    while (block.size() * rows.columns().size() < BLOCK_CELLS
        && chars < BLOCK_CHARS
        && rows.next()) {
      List<String> cells = Grid.cells(rows);
      block.add(cells);
      for (String cell : cells) {
        chars += cell.length();
      }
    }
    return block;
  }
}
