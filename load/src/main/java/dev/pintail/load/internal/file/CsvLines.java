package dev.pintail.load.internal.file;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CloseableIterator;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.pintail.load.internal.value.Cells;
import dev.pintail.model.LakeException;
import java.io.Closeable;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over the records of a CSV file, whatever they mean. */
final class CsvLines implements Closeable {
  /** Well below the longest line that the engine's reader takes. */
  private static final int MAX_ORDINARY_CHARS = 400_000;

  /** How fields are written. If they are padded, the spaces around them mean nothing. */
  record Dialect(char separator, boolean padded) {}

  /**
   * A record, which may span lines. An empty field is null unless it is quoted.
   *
   * @param number of its first line
   */
  record Line(long number, List<@Nullable String> fields, BitSet quoted) {
    boolean allQuoted() {
      return quoted.cardinality() == width();
    }

    int width() {
      return fields.size();
    }

    String text(int index) {
      return index < width() ? Cells.trim(requireNonNullElse(fields.get(index), "")) : "";
    }

    List<String> filled() {
      return IntStream.range(0, width())
          .mapToObj(this::text)
          .filter(text -> !text.isEmpty())
          .toList();
    }

    boolean isBlank() {
      for (String field : fields) {
        if (!Cells.isBlank(field)) {
          return false;
        }
      }
      return true;
    }
  }

  private final InputFile file;
  private final Dialect dialect;
  private final Handler handler = new Handler();
  private final MarkedText text;
  private final CloseableIterator<Line> lines;
  private boolean unusual;

  /** If it keeps empty lines, each is a record of one null. */
  CsvLines(
      InputFile file, Charset encoding, Dialect dialect, String activity, boolean keepsEmptyLines) {
    this.file = file;
    this.dialect = dialect;
    this.text = new MarkedText(file.text(encoding, activity));
    this.lines =
        CsvReader.builder()
            .fieldSeparator(dialect.separator)
            .trimWhitespacesAroundQuotes(dialect.padded)
            .skipEmptyLines(!keepsEmptyLines)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .build(handler, text)
            .iterator();
  }

  /** Null after the last. */
  @Nullable Line next() {
    Line line;
    try {
      if (!lines.hasNext()) {
        return null;
      }
      line = lines.next();
    } catch (UncheckedIOException e) {
      throw file.unreadable(requireNonNullElse(e.getCause(), e));
    } catch (CsvParseException e) {
      if (e.getCause() instanceof LakeException cancelled) {
        throw cancelled;
      }
      throw badQuote(handler.number, handler.fields.size() + 1);
    }
    String last = line.fields.get(line.width() - 1);
    if (last == null || !last.endsWith(MarkedText.END) || !Cells.isDamaged(last)) {
      return line;
    }
    if (last.equals(MarkedText.END) && line.width() == 1) {
      return null;
    }
    throw badQuote(line.number, line.width());
  }

  /** Whether all that has been read is such that any two CSV parsers agree on it. */
  boolean wasOrdinary() {
    return !unusual && !dialect.padded && text.hasOneKindOfLineEnd();
  }

  @Override
  public void close() {
    file.close(lines);
  }

  private LakeException badQuote(long line, int column) {
    return file.problem(
        line,
        column,
        "A quote is not closed, or text follows the closing one. Inside quotes, write a quote"
            + " twice. A field can have 16 million characters.");
  }

  private final class Handler extends AbstractBaseCsvCallbackHandler<Line> {
    long number;
    List<@Nullable String> fields = new ArrayList<>();
    private BitSet quotedFields = new BitSet();
    private int chars;

    @Override
    protected void handleBegin(long line) {
      number = line;
      fields = new ArrayList<>(fields.size());
      quotedFields = new BitSet();
      chars = 0;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      String field = new String(buffer, offset, length);
      field = dialect.padded && !quoted ? field.strip() : field;
      chars += length + 1;
      quotedFields.set(index, quoted);
      unusual |=
          chars > MAX_ORDINARY_CHARS
              || (!quoted && field.indexOf('"') >= 0)
              || field.indexOf('\0') >= 0;
      fields.add(field.isEmpty() && !quoted ? null : field);
    }

    @Override
    protected Line buildRecord() {
      if (fields.isEmpty()) {
        fields.add(null);
      }
      return new Line(number, fields, quotedFields);
    }
  }
}
