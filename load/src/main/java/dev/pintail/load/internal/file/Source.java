package dev.pintail.load.internal.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.file.FileRows.FileColumn;
import dev.pintail.load.internal.file.FileRows.Target;
import dev.pintail.load.internal.value.CellReader;
import dev.pintail.load.internal.value.ColumnNames;
import dev.pintail.load.internal.value.ColumnSurvey;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.load.internal.value.LoadOptions.FileKind;
import dev.pintail.load.internal.value.ValueReader;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a file gives to a load: its rows, perhaps without the first ones, and after its own columns
 * those that directories such as {@code year=2026/} hold for it.
 */
public final class Source {

  private final FileRows rows;
  private final Map<String, @Nullable String> partition;
  private final long skipped;
  private final List<FileColumn> columns;
  private final Map<Long, String> digests = new HashMap<>();

  private Source(FileRows rows, Map<String, @Nullable String> partition, long skipped) {
    this.rows = rows;
    this.partition = partition;
    this.skipped = skipped;
    this.columns = new ArrayList<>(rows.columns);
    partition.forEach(
        (name, value) -> {
          if (ColumnNames.find(names(), name).isEmpty()) {
            ColumnSurvey survey = new ColumnSurvey(rows.options);
            survey.add(value, 0);
            columns.add(new FileColumn(name, null, survey));
          }
        });
  }

  /** Reads the file through. {@code known} has the types of the table's columns, by name. */
  public static Source survey(
      InputFile file,
      Map<String, @Nullable String> partition,
      Map<String, Type> known,
      LoadOptions options) {
    List<String> names = List.copyOf(known.keySet());
    FileKind kind = kindOf(file, options);
    Supplier<TextFormat> formats =
        () ->
            switch (kind) {
              case CSV -> new CsvTable(file, options, names);
              case JSONL -> new JsonLines(file, options);
              default -> new ExportedCsv(file, options, kind == FileKind.EXPORTED);
            };
    FileRows rows =
        kind == FileKind.PARQUET
            ? new ParquetRows(file, options)
            : new TextRows(file, options, formats, known);
    return new Source(rows, partition, 0);
  }

  /** Without the file's first rows. They still show how the others are spelled. */
  public Source after(long count) {
    return new Source(rows, partition, count);
  }

  public InputFile file() {
    return rows.file;
  }

  public boolean isText() {
    return rows instanceof TextRows;
  }

  public List<FileColumn> columns() {
    return columns;
  }

  public List<String> names() {
    return columns.stream().map(FileColumn::name).toList();
  }

  public long rowCount() {
    return rows.rowCount - skipped;
  }

  /** See {@link FileRows#query}. */
  public String query(Scope scope, List<Target> targets) {
    int own = rows.columns.size();
    String query = rows.query(scope, targets.subList(0, own));
    if (own < columns.size()) {
      query =
          IntStream.range(own, columns.size())
              .mapToObj(i -> fromDirectory(columns.get(i), targets.get(i)))
              .collect(joining(", ", "SELECT *, ", " FROM (" + query + ")"));
    }
    // Unlike OFFSET, numbering keeps to the file's order whatever the engine's settings.
    return skipped == 0
        ? query
        : "SELECT * EXCLUDE (nth) FROM (SELECT *, row_number() OVER () AS nth FROM (%s)) WHERE nth > %s"
            .formatted(query, skipped);
  }

  public String place(long row) {
    return rows.place(row + skipped);
  }

  public Collection<String> notes() {
    return rows.notes();
  }

  /** Of all the file's rows. */
  public String digest() {
    return requireNonNull(digests(Set.of(rows.rowCount)).get(rows.rowCount));
  }

  /** It has an entry for each of these numbers of rows that the file has, and may have others. */
  public Map<Long, String> digests(Set<Long> counts) {
    Set<Long> unknown =
        counts.stream()
            .filter(count -> count <= rows.rowCount && !digests.containsKey(count))
            .collect(toSet());
    if (!unknown.isEmpty()) {
      digests.putAll(rows.digests(unknown));
    }
    return digests;
  }

  private String fromDirectory(FileColumn column, Target target) {
    try {
      Object value =
          new ValueReader(target.type(), requireNonNull(column.survey()))
              .read(partition.get(column.name()));
      if (value == null && target.required()) {
        throw CellReader.invalid(FileRows.VALUE_REQUIRED);
      }
      return DuckSql.literal(target.type(), value);
    } catch (LakeException e) {
      throw CellReader.invalid(
          "%s, directory %s: %s"
              .formatted(file().name(), Names.quote(column.name()), e.getMessage()));
    }
  }

  private static FileKind kindOf(InputFile file, LoadOptions options) {
    FileKind given = options.kind();
    if ((given == FileKind.EXPORTED || given == FileKind.EXACT) && options.describesLayout()) {
      throw LoadOptions.invalid(
          "An export has a fixed layout. To describe another, give --input csv.");
    }
    return given != null ? given : ExportedCsv.recognise(file, options).orElseGet(file::kind);
  }
}
