package dev.pintail.cli.internal.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.pintail.load.Formulas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** RFC 4180, with a header. NULL is an empty field, and the empty string a pair of quotes. */
final class CsvPrinter implements Printer {
  private final BooleanSupplier toTerminal;
  private @Nullable Console console;
  private long guarded;

  CsvPrinter(BooleanSupplier toTerminal) {
    this.toTerminal = toTerminal;
  }

  /** The console says whether to guard formulas, and is told when any were. */
  CsvPrinter on(Console chosen) {
    console = chosen;
    return this;
  }

  @Override
  public void print(Rows rows, Writer out) throws IOException {
    print(rows, true, out);
  }

  void print(Rows rows, boolean withHeader, Writer out) throws IOException {
    CsvWriter csv =
        CsvWriter.builder().quoteStrategy(QuoteStrategies.EMPTY).bufferSize(0).build(out);
    List<Rows.Column> columns = rows.columns();
    List<Boolean> quantities = columns.stream().map(CsvPrinter::isQuantity).toList();
    guarded = 0;
    try {
      if (withHeader) {
        csv.writeRecord(columns.stream().map(column -> harmless(column.name())).toList());
      }
      while (rows.next()) {
        List<@Nullable String> fields = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
          String text = rows.text(i);
          fields.add(text == null || quantities.get(i) ? text : harmless(text));
        }
        csv.writeRecord(fields);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (guarded > 0 && console != null) {
      out.flush();
      console.noteGuarded(guarded);
    }
  }

  /** Whether a minus is all that could make its values look like formulas. */
  private static boolean isQuantity(Rows.Column column) {
    return column.isNumber()
        || Stream.of("DATE", "TIMESTAMP", "INTERVAL").anyMatch(column.type()::startsWith);
  }

  private String harmless(String text) {
    String field = console != null && console.printsExactCsv() ? text : Formulas.guard(text);
    guarded += field.length() - text.length();
    String safe = Printable.lines(field);
    return safe.equals(field) || toTerminal.getAsBoolean() ? safe : field;
  }
}
