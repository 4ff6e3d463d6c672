package dev.pintail.load.internal.file;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.Row;
import dev.pintail.load.Formulas;
import dev.pintail.load.internal.file.CsvLines.Line;
import dev.pintail.load.internal.value.Cells;
import dev.pintail.load.internal.value.ColumnNames;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table in a CSV file: its header, and the rows below that fit it. */
final class CsvTable extends TextFormat {
  static final Pattern TOTAL = Pattern.compile("(?i)((grand |sub)?totals?|sum|summe|gesamt):?");

  static final String LOOKS_LIKE_FOOTER =
      "This last row looks like a total or a footer. To leave it out, give --skip-footer 1. If it"
          + " is data, give --skip-footer 0.";

  private final CsvLines.Dialect dialect;
  private final @Nullable Line header;
  private final long firstLine;

  /** The positions of the fields that have a name. */
  private final List<Integer> named = new ArrayList<>();

  /** How many fields a row has. */
  private final int width;

  /** A writer that quotes every field cannot tell the empty string from NULL. */
  private final boolean quotesEverything;

  private final boolean startsWithValues;

  private boolean ordinary;

  CsvTable(InputFile file, LoadOptions options, List<String> tableColumns) {
    super(file, options);
    CsvSample sample = CsvSample.choose(file, options, tableColumns);
    CsvHeader finder = new CsvHeader(file, sample.lines(), sample.usualWidth());
    int top =
        options.header() && options.skip() == null
            ? finder.find(options.columns().isEmpty() ? tableColumns : List.of())
            : 0;
    Line first = sample.lines().get(top);
    this.dialect = sample.dialect();
    this.header = options.header() ? first : null;
    this.firstLine = first.number();
    List<Line> rows = sample.lines().subList(header == null ? top : top + 1, sample.lines().size());
    List<String> names = names(first, tableColumns);
    for (int i = 0; i < names.size(); i++) {
      addColumn(i, names.get(i));
    }
    this.width = widthOf(rows, names.size());
    this.quotesEverything = first.allQuoted() && rows.stream().allMatch(Line::allQuoted);
    this.startsWithValues = !rows.isEmpty() && Cells.isValue(rows.get(0).text(0));
    if (top > 0) {
      notes.add("Took line %s for the header, and left out what is above it.".formatted(firstLine));
    }
  }

  @Override
  Pass open(String activity) {
    CsvLines lines = new CsvLines(file, options.encoding(), dialect, activity, false);
    return new Pass(new RowPass(lines)::next, lines);
  }

  @Override
  Optional<String> engineQuery(List<Type> types) {
    return ordinary && firstLine == 1 && named.size() == width
        ? engineReader(header != null, dialect, quotesEverything, types)
        : Optional.empty();
  }

  @Override
  boolean isUsual(LoadOptions.DecimalMark mark) {
    return dialect.separator() != (mark == LoadOptions.DecimalMark.COMMA ? ',' : ';');
  }

  /** For the cells of a row that are not empty. */
  static boolean isTotal(List<String> cells) {
    return cells.size() > 1
        && TOTAL.matcher(cells.get(0)).matches()
        && cells.stream().skip(1).allMatch(Cells::isValue);
  }

  private List<String> names(Line first, List<String> tableColumns) {
    if (!options.columns().isEmpty()) {
      return options.columns();
    }
    if (header != null) {
      return IntStream.range(0, first.width()).mapToObj(first::text).toList();
    }
    if (tableColumns.isEmpty()) {
      throw LoadOptions.invalid(
          "Without a header, a new table's columns need names. Give them, as in --columns"
              + " id,name.");
    }
    return tableColumns;
  }

  private void addColumn(int position, String written) {
    String name = ColumnNames.tidy(written);
    if (Cells.isDamaged(name)) {
      throw file.problem(firstLine, Cells.WRONG_ENCODING);
    }
    if (columns.stream().anyMatch(other -> Names.same(other, name))) {
      throw file.problem(
          firstLine,
          name,
          "The header has this name twice. Name every column anew with --columns.");
    }
    if (!name.isEmpty()) {
      named.add(position);
      columns.add(name);
    }
  }

  /** Separators at the end of the header alone, or of every row alone, mean nothing. */
  private int widthOf(List<Line> rows, int headerWidth) {
    int least = named.isEmpty() ? 1 : named.get(named.size() - 1) + 1;
    int first = rows.isEmpty() ? headerWidth : rows.get(0).width();
    for (Line row : rows) {
      if (row.width() != first
          || IntStream.range(least, first).anyMatch(i -> !row.text(i).isEmpty())) {
        return headerWidth;
      }
    }
    return first >= least ? first : headerWidth;
  }

  private final class RowPass {
    private final CsvLines lines;

    /** Read ahead, so that the last rows are known to be the last. */
    private final Deque<Line> ahead = new ArrayDeque<>();

    private final int footer = requireNonNullElse(options.skipFooter(), 0);
    private boolean ended;
    private boolean tidy = footer == 0 && (header == null || header.width() == width);
    private long rows;

    RowPass(CsvLines lines) {
      this.lines = lines;
    }

    @Nullable Row next() {
      while (!ended && ahead.size() <= footer + 1L) {
        readAhead();
      }
      if (ahead.size() <= footer) {
        ordinary = tidy && lines.wasOrdinary();
        return null;
      }
      Line line = ahead.remove();
      boolean mayBeFooter = ahead.isEmpty() && options.skipFooter() == null && rows > 0;
      if (mayBeFooter && looksLikeFooter(line)) {
        throw file.problem(line.number(), LOOKS_LIKE_FOOTER);
      }
      requireWidth(line, mayBeFooter);
      rows++;
      return new Row(line.number(), cells(line));
    }

    private void readAhead() {
      Line line = lines.next();
      ended = line == null;
      if (line == null || line.number() < firstLine + (header == null ? 0 : 1)) {
        return;
      }
      if (line.isBlank()) {
        tidy = false;
        notes.add("Left out the rows that have only empty fields.");
      } else if (repeatsHeader(line)) {
        tidy = false;
        notes.add("Left out the lines that repeat the header.");
      } else {
        ahead.add(line);
      }
    }

    /** As in files that were joined, where a byte-order mark may come again too. */
    private boolean repeatsHeader(Line line) {
      return header != null
          && columns.size() > 1
          && line.text(1).equals(header.text(1))
          && line.text(0).replace("\uFEFF", "").equals(header.text(0))
          && IntStream.range(2, Math.max(line.width(), header.width()))
              .allMatch(i -> line.text(i).equals(header.text(i)));
    }

    private boolean looksLikeFooter(Line line) {
      List<String> cells = line.filled();
      return cells.size() == 1
          ? (columns.size() > 2
              && startsWithValues
              && !line.text(0).isEmpty()
              && !Cells.isValue(cells.get(0)))
          : isTotal(cells);
    }

    private void requireWidth(Line line, boolean last) {
      if (line.width() == width) {
        return;
      }
      tidy = false;
      String counts =
          "The row has %s field%s, and the %s %s."
              .formatted(
                  line.width(),
                  line.width() == 1 ? "" : "s",
                  header != null && header.width() == width ? "header has" : "others have",
                  width);
      if (line.width() > width) {
        throw file.problem(
            line.number(),
            width + 1,
            "%s A value with %s in it needs quotes.%s"
                .formatted(
                    counts,
                    dialect.separator() == '\t' ? "a tab" : "'" + dialect.separator() + "'",
                    rows == 0 ? " If the header is further down, give --skip." : ""));
      }
      for (int i = 0; i < named.size() && !options.shortRows(); i++) {
        if (named.get(i) >= line.width()) {
          throw file.problem(
              line.number(),
              columns.get(i),
              counts
                  + " If rows may end early, give --short-rows."
                  + (last ? " If this is a footer, give --skip-footer 1." : ""));
        }
      }
    }

    private List<@Nullable String> cells(Line line) {
      List<@Nullable String> cells = new ArrayList<>(named.size());
      for (int position = 0; position < Math.max(width, line.width()); position++) {
        String field = position < line.width() ? line.fields().get(position) : null;
        if (cells.size() < named.size() && named.get(cells.size()) == position) {
          if (field != null && Cells.isDamaged(field)) {
            throw file.problem(line.number(), columns.get(cells.size()), Cells.WRONG_ENCODING);
          }
          if (field != null && Formulas.looksGuarded(field)) {
            notes.add(
                "Kept the apostrophes before text that looks like a formula. If Pintail has put"
                    + " them there, --input exported takes them off.");
          }
          cells.add(quotesEverything && field != null && field.isEmpty() ? null : field);
        } else if (!Cells.isBlank(field)) {
          throw file.problem(
              line.number(),
              position + 1,
              "%s is in a column that has no name. Name every column with --columns, or leave a name empty for an empty column."
                  .formatted(Cells.show(line.text(position))));
        }
      }
      return cells;
    }
  }
}
