package dev.pintail.cli.internal.output;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table whose cells a command has worded itself. */
public final class TextTable implements Console.Content {
  private final List<Rows.Column> columns = new ArrayList<>();
  private final List<List<String>> rows = new ArrayList<>();

  /** The first {@code textColumns} are aligned left, and the rest like numbers. */
  public TextTable(int textColumns, String... headings) {
    for (String heading : headings) {
      columns.add(new Rows.Column(heading, "VARCHAR", columns.size() >= textColumns));
    }
  }

  public void add(String... cells) {
    rows.add(Arrays.stream(cells).map(Printable::line).toList());
  }

  @Override
  public void writeTo(Writer out) throws IOException {
    new Grid(columns).draw(rows, out);
  }

  /** Writes nothing, not even the title, unless there are rows. */
  public void writeIfAny(String title, Writer out) throws IOException {
    if (!rows.isEmpty()) {
      writeTo(out.append(title));
    }
  }
}
