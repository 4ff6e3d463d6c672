package dev.pintail.cli.internal.output;

import dev.pintail.model.Names;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;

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
  public Printer printer(Console console) {
    return printer(console, Terminals::showsResults);
  }

  /** The same for output that may not be the console's. */
  public Printer printer(Console console, BooleanSupplier toTerminal) {
    return switch (this) {
      case TABLE -> new TablePrinter();
      case CSV -> new CsvPrinter(toTerminal).on(console);
      case JSON -> new JsonPrinter();
    };
  }
}
