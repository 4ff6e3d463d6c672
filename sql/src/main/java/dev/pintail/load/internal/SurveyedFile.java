package dev.pintail.load.internal;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.load.internal.LoadOptions.FileKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file that has been read through in its format, with the {@link RowDigest}s of its rows. */
final class SurveyedFile {
  private final Source source;
  private final boolean text;
  private final Function<Set<Long>, Map<Long, String>> digester;
  private final Map<Long, String> known = new HashMap<>();

  /** {@code partition} has the columns that the file's directories give. */
  SurveyedFile(
      InputFile file,
      Map<String, @Nullable String> partition,
      Optional<Table> table,
      LoadOptions options,
      DuckConnection engine) {
    List<String> columns = TargetTable.columnNames(table);
    Supplier<TextFormat> format =
        switch (kindOf(file, options)) {
          case CSV -> () -> new CsvTable(file, options, columns);
          case EXPORTED -> () -> new ExportedCsv(file, options, true);
          case EXACT -> () -> new ExportedCsv(file, options, false);
          case JSONL -> () -> new JsonLines(file, options.encoding());
          case PARQUET -> null;
        };
    Source rows;
    this.text = format != null;
    if (format == null) {
      Source parquet = new ParquetSource(file, options, engine);
      this.digester = counts -> RowDigest.ofParquet(parquet, engine, counts);
      rows = parquet;
    } else {
      TextSource cells =
          new TextSource(
              file, format.get(), options, column -> knownType(column, table, columns, options));
      // A new reader, which knows no more columns than it has met.
      this.digester = counts -> RowDigest.ofText(format.get(), counts);
      known.put(cells.rowCount(), cells.digest());
      rows = cells;
    }
    this.source = partition.isEmpty() ? rows : new PartitionedSource(rows, partition, options);
  }

  Source source() {
    return source;
  }

  boolean isText() {
    return text;
  }

  /** Of all the rows. */
  String digest() {
    return requireNonNull(digests(Set.of(source.rowCount())).get(source.rowCount()));
  }

  /** For each of these numbers of rows that the file has. */
  Map<Long, String> digests(Set<Long> counts) {
    if (!known.keySet().containsAll(counts)) {
      known.putAll(digester.apply(counts));
    }
    Map<Long, String> digests = new HashMap<>(known);
    digests.keySet().retainAll(counts);
    return digests;
  }

  private static FileKind kindOf(InputFile file, LoadOptions options) {
    FileKind given = options.kind();
    if ((given == FileKind.EXPORTED || given == FileKind.EXACT) && options.describesLayout()) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "An export has a fixed layout. To describe another, give --input csv.");
    }
    return given != null ? given : ExportedCsv.recognise(file, options).orElseGet(file::kind);
  }

  private static Optional<Type> knownType(
      String column, Optional<Table> table, List<String> columns, LoadOptions options) {
    return table
        .flatMap(found -> ColumnNames.find(columns, column).map(name -> found.column(name).type()))
        .or(() -> options.typeOf(column));
  }
}
