package dev.pintail.cli.internal.output;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Prints results that follow one another as one stream, which a program can read line by line. */
public final class FeedPrinter implements Printer {
  private final Format format;
  private final Console console;
  private final BooleanSupplier toTerminal;
  private List<Rows.Column> header = List.of();

  public FeedPrinter(Format format, Console console, BooleanSupplier toTerminal) {
    this.console = console;
    this.toTerminal = toTerminal;
    this.format = format;
  }

  @Override
  public void print(Rows rows, Writer out) throws IOException {
    switch (format) {
      case JSON -> JsonPrinter.printLines(rows, out);
      case CSV ->
          new CsvPrinter(toTerminal).on(console).print(rows, !rows.columns().equals(header), out);
      default -> format.printer(console).print(rows, out);
    }
    header = rows.columns();
  }
}
