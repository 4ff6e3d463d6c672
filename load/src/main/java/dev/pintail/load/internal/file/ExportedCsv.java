package dev.pintail.load.internal.file;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.Row;
import dev.pintail.load.Formulas;
import dev.pintail.load.internal.file.CsvLines.Line;
import dev.pintail.load.internal.value.Cells;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.load.internal.value.LoadOptions.FileKind;
import dev.pintail.load.internal.value.Moment;
import dev.pintail.load.internal.value.Numerals;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * CSV as Pintail writes it, in which nothing needs to be guessed: the first line names the columns,
 * every other is a row, and a column with a quoted value is text.
 */
public final class ExportedCsv extends TextFormat {
  public static final String GUARDED_NAME = "part-0.csv";
  public static final String EXACT_NAME = "part-0.exact.csv";

  /** An export quotes its first column if that has such a label, which shows it to be data. */
  public static final String TOTAL_LABEL = CsvTable.TOTAL.pattern();

  private static final CsvLines.Dialect DIALECT = new CsvLines.Dialect(',', false);
  private static final int SAMPLE_LINES = 100;

  /** Unquoted, such a name would suggest another layout. */
  private static final Pattern ODD_NAME = Pattern.compile("[,;|\"\\t\\r\\n\uFEFF]|^ | $");

  private final boolean guarded;

  private final BitSet quoted = new BitSet();

  private boolean unguarded;
  private boolean ordinary;
  private @Nullable Line last;

  ExportedCsv(InputFile file, LoadOptions options, boolean guarded) {
    super(file, options);
    this.guarded = guarded;
    try (CsvLines lines = lines(file, options, "Checking")) {
      Line header = lines.next();
      if (header == null) {
        throw file.empty();
      }
      for (String field : header.fields()) {
        String name = field == null ? "" : text(field, header);
        if (name.isEmpty() || columns.stream().anyMatch(other -> Names.same(other, name))) {
          throw file.problem(
              1, name, "The name is empty or repeated. Give --input csv and --columns.");
        }
        columns.add(name);
      }
    }
  }

  /** The first line of an export, with its line end. */
  public static String header(List<String> names) {
    return names.stream()
        .map(
            name -> ODD_NAME.matcher(name).find() || Cells.isValue(name) ? Names.quote(name) : name)
        .collect(joining(",", "", "\n"));
  }

  /** Whether a column with this value is loaded as text even if it has no quotes. */
  public static boolean provesText(String value) {
    String text = Cells.trim(value);
    return !(text.isEmpty()
        || Cells.isValue(text)
        || Cells.isPlaceholder(text)
        || Numerals.isNotFinite(text)
        || Names.same(text, "true")
        || Names.same(text, "false")
        || Moment.readTime(text) != null);
  }

  /** An export is known by its name, provided that it starts just as one would. */
  static Optional<FileKind> recognise(InputFile file, LoadOptions options) {
    String name = FileNames.bare(file.name());
    boolean named = name.equals(GUARDED_NAME) || name.equals(EXACT_NAME);
    return named && !options.describesLayout() && startsLikeOne(file, options)
        ? Optional.of(name.equals(EXACT_NAME) ? FileKind.EXACT : FileKind.EXPORTED)
        : Optional.empty();
  }

  @Override
  Pass open(String activity) {
    CsvLines lines = lines(file, options, activity);
    lines.next();
    last = null;
    return new Pass(() -> next(lines), lines);
  }

  @Override
  Optional<String> engineQuery(List<Type> types) {
    return ordinary && !unguarded ? engineReader(true, DIALECT, false, types) : Optional.empty();
  }

  @Override
  public boolean isText(int column) {
    return quoted.get(column);
  }

  @Override
  boolean isExport() {
    return true;
  }

  private @Nullable Row next(CsvLines lines) {
    Line line = lines.next();
    ordinary = line == null && lines.wasOrdinary();
    if (line == null && last != null && isAddedTotal(last)) {
      throw file.problem(last.number(), CsvTable.LOOKS_LIKE_FOOTER);
    }
    last = line;
    return line == null ? null : row(line);
  }

  /** As a spreadsheet's user might add to an export. */
  private boolean isAddedTotal(Line last) {
    String label = last.fields().get(0);
    return options.kind() == null
        && label != null
        && !last.quoted().get(0)
        && CsvTable.TOTAL.matcher(label).matches()
        && CsvTable.isTotal(last.filled());
  }

  private Row row(Line line) {
    if (line.width() != columns.size()) {
      throw file.problem(
          line.number(),
          "The row has %s fields, and the header has %s. If this is not an export, give --input csv."
              .formatted(line.width(), columns.size()));
    }
    List<@Nullable String> cells = new ArrayList<>(line.width());
    for (String field : line.fields()) {
      if (field != null && !field.isEmpty() && line.quoted().get(cells.size())) {
        quoted.set(cells.size());
      }
      cells.add(field == null ? null : text(field, line));
    }
    if (cells.stream().allMatch(Objects::isNull)) {
      notes.add("Kept the rows that have only empty fields, as the file is an export.");
    }
    return new Row(line.number(), cells);
  }

  private String text(String field, Line line) {
    if (Cells.isDamaged(field)) {
      throw file.problem(line.number(), Cells.WRONG_ENCODING);
    }
    String text = guarded ? Formulas.unguard(field) : field;
    if (text.length() < field.length()) {
      unguarded = true;
      notes.add("Took off the apostrophes that the export had put before formulas.");
    }
    return text;
  }

  private static boolean startsLikeOne(InputFile file, LoadOptions options) {
    try (CsvLines lines = lines(file, options, "Checking");
        Reader text = file.text(options.encoding(), "Checking")) {
      Line first = lines.next();
      if (first == null || first.fields().contains(null)) {
        return false;
      }
      for (char expected :
          header(first.fields().stream().filter(Objects::nonNull).toList()).toCharArray()) {
        if (text.read() != expected) {
          return false;
        }
      }
      Line line = first;
      for (int i = 0; i < SAMPLE_LINES && line != null; i++, line = lines.next()) {
        if (line.width() != first.width()) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw file.unreadable(e);
    } catch (LakeException e) {
      if (e.code() != ErrorCode.INVALID_VALUE) {
        throw e;
      }
      return false;
    }
  }

  private static CsvLines lines(InputFile file, LoadOptions options, String activity) {
    return new CsvLines(file, options.encoding(), DIALECT, activity, true);
  }
}
