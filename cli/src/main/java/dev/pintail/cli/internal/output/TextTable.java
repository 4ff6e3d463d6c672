package dev.pintail.cli.internal.output;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/** A table whose cells a command has worded itself. */
public final class TextTable implements Console.Content {
  private final List<Rows.Column> columns = new ArrayList<>();
  private final List<List<String>> rows = new ArrayList<>();

  /** The first {@code textColumns} are aligned left, and the rest like numbers. */
  public TextTable(int textColumns, List<String> headings) {
    headings.forEach(
        heading -> columns.add(new Rows.Column(heading, "VARCHAR", columns.size() >= textColumns)));
  }

  public void add(List<String> cells) {
    rows.add(cells.stream().map(Printable::line).toList());
  }

  @Override
  public void writeTo(Writer out) throws IOException {
    Grid grid = new Grid(columns);
    rows.forEach(grid::widenFor);
    grid.drawHeader(out);
    for (List<String> cells : rows) {
      grid.drawRow(cells, out);
    }
    grid.drawBottom(out);
  }
}
