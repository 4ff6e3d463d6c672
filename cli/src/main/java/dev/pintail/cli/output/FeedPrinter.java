package dev.pintail.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Prints results that follow one another as one stream, which a program can read line by line. */
public final class FeedPrinter implements Printer {
  private final Format format;
  private List<Rows.Column> header = List.of();

  public FeedPrinter(Format format) {
    this.format = format;
  }

  @Override
  public void print(Rows rows, Writer out) throws IOException {
    switch (format) {
      case JSON -> JsonPrinter.printLines(rows, out);
      case CSV ->
          new CsvPrinter(Terminals::showsResults).print(rows, !rows.columns().equals(header), out);
      default -> format.printer().print(rows, out);
    }
    header = rows.columns();
  }
}
