package dev.pintail.cli.output;

import dev.pintail.model.Names;
import java.util.Arrays;
import java.util.Optional;

/** The values of {@code --format}. */
public enum Format {
  TABLE,
  CSV,
  JSON;

  public static final String CHOICES = "table (the default), csv or json";

  public static Optional<Format> named(String name) {
    return Arrays.stream(values()).filter(format -> Names.same(format.name(), name)).findAny();
  }

  /** A printer that leaves nothing out. */
  public Printer printer() {
    return switch (this) {
      case TABLE -> new TablePrinter();
      case CSV -> new CsvPrinter(Terminals::showsResults);
      case JSON -> new JsonPrinter();
    };
  }
}
