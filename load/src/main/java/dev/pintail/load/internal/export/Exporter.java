package dev.pintail.load.internal.export;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.EngineRunner;
import dev.pintail.engine.query.ExternalFiles;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.value.DuckSql;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Call;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills a directory with the rows of a table or view, and nothing else. */
public record Exporter(Call call, DuckConnection engine, Storage storage, String directory) {
  private static final Pattern OWN_NAME =
      Pattern.compile("part-(0|[1-9]\\d*)\\.(parquet|(exact\\.)?csv)");

  /** The formats that can be written. */
  private enum Format {
    PARQUET,
    CSV
  }

  /** A file that was written, with the number of its values that got an apostrophe. */
  record Written(String path, long rows, long bytes, long guarded) {}

  public static Exporter of(Call call) {
    String given = call.arguments().get("directory").text("The directory");
    if (given.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error("The directory's name is empty.");
    }
    return new Exporter(
        call,
        EngineRunner.of(call).connection(),
        call.lake().storage(),
        LakePaths.asDirectory(given));
  }

  /** Writes the files, and gives a row for each. */
  public List<List<@Nullable Object>> export() {
    Arguments arguments = call.arguments();
    Format format = arguments.choice("format", Format.class).orElse(Format.PARQUET);
    boolean guards = !arguments.flag("exact", false);
    Long snapshot =
        arguments
            .version(call.transaction().history(), "version", "timestamp")
            .map(version -> version.snapshot().id())
            .orElse(null);
    requireOutsideLake();
    Set<String> stale = earlierFiles(arguments.flag("overwrite", false));
    try (Scope scope = engine.scope()) {
      String rows =
          EngineRunner.of(call)
              .lakeSql()
              .relation(scope, call.transaction(), call.tableName(), snapshot);
      List<Field> fields = new ArrayList<>();
      for (Map.Entry<String, String> column : engine.describe(rows)) {
        fields.add(
            new Field(column.getKey(), DuckTypes.require(column.getValue(), column.getKey())));
      }
      Path staging = storage.createStagingDirectory(directory);
      try {
        return publish(
            format == Format.CSV
                ? List.of(new CsvRows(engine, fields, rows, guards).write(staging))
                : writeParquet(
                    new ExternalFiles(scope, storage).storable(fields, rows), fields, staging),
            stale);
      } finally {
        LocalFile.deleteScratch(staging);
      }
    }
  }

  /** The paths are local. */
  private List<Written> writeParquet(String query, List<Field> fields, Path staging) {
    // GeoParquet can describe only whole columns. Parquet's own type also marks a nested geometry.
    boolean nestedGeometry =
        fields.stream()
            .map(Field::type)
            .anyMatch(type -> type.isNested() && type.contains(kind -> kind == TypeKind.GEOMETRY));
    return engine.query(
        "COPY (%s\n) TO %s (FORMAT parquet, FILE_SIZE_BYTES '512MB', FILENAME_PATTERN 'part-{i}', RETURN_STATS%s)"
            .formatted(
                query,
                DuckSql.literal(staging.toString()),
                nestedGeometry ? ", GEOPARQUET_VERSION 'NONE'" : ""),
        row ->
            new Written(
                row.getString("filename"),
                row.getLong("count"),
                row.getLong("file_size_bytes"),
                0));
  }

  private List<List<@Nullable Object>> publish(List<Written> staged, Set<String> earlier) {
    Map<String, Path> moves = new LinkedHashMap<>();
    List<List<@Nullable Object>> published = new ArrayList<>();
    for (Written file : staged) {
      String path = directory + LakePaths.fileName(file.path);
      moves.put(path, Path.of(file.path));
      published.add(RowSet.row(path, file.rows, file.bytes, file.guarded));
    }
    engine.checkCancelled();
    try {
      storage.put(moves);
    } catch (LakeException e) {
      // Some of the files would pass for all the rows.
      try {
        storage.delete(
            Stream.concat(moves.keySet().stream(), earlier.stream()).distinct().toList());
      } catch (LakeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
    earlier.removeAll(moves.keySet());
    storage.delete(earlier);
    return published;
  }

  private void requireOutsideLake() {
    String data = LakePaths.asDirectory(storage.identity(call.lake().dataPath()));
    if (LakePaths.asDirectory(storage.identity(directory)).startsWith(data)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s is inside the lake's data path, where cleanup would delete its files as orphans."
              + " Choose another directory.",
          directory);
    }
  }

  /** A reader of the directory would take any other file for rows too. */
  private Set<String> earlierFiles(boolean overwrite) {
    Set<String> files = new HashSet<>();
    for (Storage.Entry entry : storage.list(directory)) {
      String file = entry.path().substring(directory.length());
      boolean ours = OWN_NAME.matcher(file).matches();
      if (!ours || !overwrite) {
        String remedy =
            ours
                ? "To replace an earlier export, give --overwrite."
                : "Export to a new or empty directory.";
        throw ErrorCode.ALREADY_EXISTS.error(
            "%s is not empty: it has %s. %s", directory, file, remedy);
      }
      files.add(entry.path());
    }
    return files;
  }
}
