package dev.pintail.engine.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.engine.internal.read.MappedColumn;
import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.internal.write.PartitionValues;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.FileTask;
import dev.pintail.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Proves, before a table takes the files of others, that it can read them and changes no value. It
 * reads data only where that is cheap, or where a footer leaves doubt.
 */
public record FileTrial(DuckConnection connection, Storage storage, List<Column> columns) {
  /** To read so little costs about as much as to read the footer. */
  private static final long SMALL_FILE_BYTES = 512 << 10;

  private static final String UNUSUAL_CHUNKS =
      """
      SELECT DISTINCT file_name FROM parquet_metadata(%s)
      WHERE compression NOT IN ('UNCOMPRESSED', 'SNAPPY', 'GZIP', 'ZSTD', 'BROTLI', 'LZ4_RAW')
        OR NOT list_has_all(
          ['PLAIN', 'PLAIN_DICTIONARY', 'RLE_DICTIONARY', 'RLE', 'BIT_PACKED', 'DELTA_BINARY_PACKED',
            'DELTA_LENGTH_BYTE_ARRAY', 'DELTA_BYTE_ARRAY',
            CASE WHEN type IN ('FLOAT', 'DOUBLE', 'INT32', 'INT64') THEN 'BYTE_STREAM_SPLIT' END],
          string_split(encodings, ', '))
      """;

  /** Fails if a file's pages are in a form that the engine cannot decode, or are damaged. */
  public void requireReadable(List<FileTask> tasks) {
    List<FileTask> tried = new ArrayList<>();
    try (Scope scope = connection.scope()) {
      List<StoredFile> large =
          stored(tasks).stream().filter(file -> file.size() > SMALL_FILE_BYTES).toList();
      LocalFiles local = new LocalFiles(scope, storage, large).fetchFooters();
      Set<String> unusual =
          large.isEmpty()
              ? Set.of()
              : Set.copyOf(
                  connection.query(UNUSUAL_CHUNKS.formatted(local.sql()), row -> row.getString(1)));
      for (FileTask task : tasks) {
        StoredFile file = task.file().stored();
        if (file.size() <= SMALL_FILE_BYTES || unusual.contains(local.pathOf(file))) {
          tried.add(task);
        }
      }
    }
    blaming(connection, tried, task -> task.file().path(), this::read);
  }

  /** Fails if a value would change as it is read in its column's type. */
  public void requireExact(List<FileTask> tasks) {
    try (Scope scope = connection.scope()) {
      LocalFiles local = new LocalFiles(scope, storage, stored(tasks)).fetchFooters();
      Map<String, List<SchemaElement>> schemas = SchemaElement.read(connection, local.sql());
      for (FileTask task : tasks) {
        List<SchemaElement> schema =
            requireNonNull(schemas.get(local.pathOf(task.file().stored())));
        try {
          for (NameMapping.Entry entry : requireNonNull(task.mapping()).entries()) {
            schema.stream()
                .filter(element -> !entry.fromPath() && element.name().equals(entry.sourceName()))
                .findFirst()
                .ifPresent(element -> requireExact(task.file().stored(), element, entry));
          }
        } catch (LakeException e) {
          throw refusal(task.file().path(), e);
        }
      }
    }
  }

  /** Fails unless every row has the bucket that the file's path claims, by which scans skip it. */
  public void requireBucket(
      FileTask task, Column column, Transform transform, @Nullable String claimed) {
    String bucket =
        "TRY_CAST(%s AS BIGINT)".formatted(PartitionValues.text("v", column.type(), transform));
    try (Scope scope = connection.scope()) {
      String rows =
          ScanQuery.ofFiles(
              scope, storage, columns, List.of(task), List.of(Output.of(column).as("v")));
      String elsewhere =
          "v IS NOT NULL AND %s IS DISTINCT FROM TRY_CAST(%s AS BIGINT)"
              .formatted(bucket, DuckSql.literal(claimed));
      if (ResultValues.hasRow(connection, "(" + rows + ")", elsewhere)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "Cannot add \"%s\": its path names bucket %s, but a lake hashes some of its values of"
                + " \"%s\" to another. Load it with INSERT.",
            task.file().path(), claimed, column.name());
      }
    }
  }

  /** Does work on some files together. If that fails, the error names the file that is at fault. */
  public static <T> void blaming(
      DuckConnection connection,
      List<T> files,
      Function<T, String> path,
      BiConsumer<DuckConnection, List<T>> work) {
    try {
      work.accept(connection, files);
    } catch (LakeException e) {
      for (T file : files) {
        connection.checkCancelled();
        // The failure may have ended the session's transaction.
        try (DuckConnection fresh = connection.connectAgain()) {
          work.accept(fresh, List.of(file));
        } catch (LakeException own) {
          throw refusal(path.apply(file), own);
        }
      }
      throw e;
    }
  }

  private void read(DuckConnection reader, List<FileTask> tasks) {
    try (Scope scope = reader.scope()) {
      String rows = ScanQuery.ofFiles(scope, storage, columns, tasks, Output.allFor(columns));
      // A count alone could be answered from the footers.
      reader.text("SELECT bit_xor(hash(%s)) FROM (%s)".formatted(Output.namesFor(columns), rows));
    }
  }

  private void requireExact(StoredFile file, SchemaElement element, NameMapping.Entry entry) {
    Column column = columns.get(Column.indexOf(columns, entry.columnId()));
    if (element.holdsWideDecimal()) {
      throw ParquetFiles.wideDecimalRefusal(element.name());
    }
    String value = ParquetFiles.withoutBounds("p." + Names.quote(element.name()));
    Type stored = DuckTypes.parseStored(element.typeName()).orElse(column.type());
    String inexact = InexactValues.any(value, stored, new MappedColumn(column, entry).typeInFile());
    if (inexact.equals(InexactValues.NONE) && !element.holdsInt96()) {
      return;
    }
    try (Scope scope = connection.scope()) {
      String local =
          new LocalFiles(scope, storage, List.of(file))
              .fetchColumns(key -> key.name().equals(element.name()))
              .sql();
      UnaryOperator<String> reader = options -> ParquetFiles.reader(local + options);
      if (element.holdsInt96()
          && Int96Times.survey(connection, reader, element.name()::equals).hasNanoseconds()) {
        throw ErrorCode.INVALID_VALUE.error(
            "The INT96 timestamps of column \"%s\" have nanoseconds, which are lost where the file"
                + " is read in place. Load it into a TIMESTAMP_NS column.",
            column.name());
      }
      String changed =
          connection.text(
              "SELECT CAST(%s AS VARCHAR) FROM %s p WHERE %s LIMIT 1"
                  .formatted(value, reader.apply(""), inexact));
      if (changed != null) {
        throw ErrorCode.INVALID_VALUE.error(
            "Column \"%s\" is %s, which cannot hold the value %s exactly.",
            column.name(), column.type(), DuckTypes.abridged(changed));
      }
    }
  }

  private static List<StoredFile> stored(List<FileTask> tasks) {
    return tasks.stream().map(task -> task.file().stored()).toList();
  }

  private static LakeException refusal(String path, LakeException cause) {
    return cause.code() == ErrorCode.CANCELLED
        ? cause
        : cause.code().error(cause, "Cannot add \"%s\". %s", path, cause.getMessage());
  }
}
