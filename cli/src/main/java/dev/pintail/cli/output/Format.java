package dev.pintail.cli.output;

/** The values of {@code --format}. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  /** A printer that leaves nothing out. */
  public Printer printer() {
    return switch (this) {
      case TABLE -> new TablePrinter();
      case CSV -> new CsvPrinter(Terminals::showsResults);
      case JSON -> new JsonPrinter();
    };
  }
}
