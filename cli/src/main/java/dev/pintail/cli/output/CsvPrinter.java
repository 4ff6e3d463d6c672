package dev.pintail.cli.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180, with a header. NULL is an empty field, and the empty string a pair of quotes. */
final class CsvPrinter implements Printer {
  private static final Pattern FORMULA_START = Pattern.compile("[\t\r]|\\s*+[-+=@＝＋－＠]");
  private static final Pattern NUMBER = Pattern.compile("[-+]\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  private final BooleanSupplier toTerminal;

  CsvPrinter(BooleanSupplier toTerminal) {
    this.toTerminal = toTerminal;
  }

  @Override
  public void print(Rows rows, Writer out) throws IOException {
    CsvWriter csv =
        CsvWriter.builder().quoteStrategy(QuoteStrategies.EMPTY).bufferSize(0).build(out);
    List<Rows.Column> columns = rows.columns();
    try {
      csv.writeRecord(columns.stream().map(column -> harmless(column.name())).toList());
      while (rows.next()) {
        List<@Nullable String> fields = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
          String text = rows.text(i);
          fields.add(text == null || columns.get(i).isNumber() ? text : harmless(text));
        }
        csv.writeRecord(fields);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** A spreadsheet takes what follows an apostrophe for text. */
  private String harmless(String text) {
    boolean formula = FORMULA_START.matcher(text).lookingAt() && !NUMBER.matcher(text).matches();
    String field = formula ? "'" + text : text;
    String safe = Printable.lines(field);
    return safe.equals(field) || toTerminal.getAsBoolean() ? safe : field;
  }
}
