package dev.pintail.load.internal.export;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.ExternalFiles;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.storage.LocalStorage;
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
public final class Exporter {
  private static final Pattern OWN_NAME =
      Pattern.compile("part-(0|[1-9]\\d*)\\.(parquet|(exact\\.)?csv)");

  /** The formats that can be written. */
  public enum Format {
    PARQUET,
    CSV
  }

  /** A file that was written, with the number of its values that got an apostrophe. */
  public record Written(String path, long rows, long bytes, long guarded) {}

  private final SessionState state;
  private final LakeName name;
  private final Storage storage;
  private final String directory;

  public Exporter(SessionState state, LakeName name, String directory) {
    if (directory.isEmpty()) {
      throw new LakeException(ErrorCode.INVALID_ARGUMENT, "The directory's name is empty.");
    }
    this.state = state;
    this.name = name;
    this.storage = name.attachment().lake().storage();
    this.directory = LakePaths.asDirectory(directory);
  }

  /**
   * Writes the files.
   *
   * @param snapshot null for the rows as the transaction sees them
   * @param overwrite whether the files of an earlier export may be replaced
   * @param exact whether to leave text in CSV as it is, even if a spreadsheet would run it
   */
  public List<Written> export(
      Format format, @Nullable Long snapshot, boolean overwrite, boolean exact) {
    requireOutsideLake();
    Set<String> stale = earlierFiles(overwrite);
    try (Scope scope = state.engine.scope()) {
      String rows =
          new Rewrite(state, scope, Rewrite.Purpose.RUN)
              .query(
                  "FROM "
                      + name.place().sql(name.name().name())
                      + (snapshot == null ? "" : " AT (VERSION => " + snapshot + ")"));
      List<Field> fields =
          state.engine.describe(rows).stream()
              .map(
                  column ->
                      new Field(
                          column.getKey(), DuckTypes.require(column.getValue(), column.getKey())))
              .toList();
      Path staging = storage.createStagingDirectory(directory);
      try {
        List<Written> written =
            publish(
                format == Format.CSV
                    ? List.of(new CsvRows(state.engine, fields, rows, !exact).write(staging))
                    : writeParquet(
                        new ExternalFiles(scope, storage).storable(fields, rows), fields, staging),
                stale);
        written.forEach(file -> stale.remove(file.path));
        storage.delete(stale);
        return written;
      } finally {
        LocalStorage.deleteScratch(staging);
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
    return state.engine.query(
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

  private List<Written> publish(List<Written> staged, Set<String> earlier) {
    Map<String, Path> moves = new LinkedHashMap<>();
    List<Written> published = new ArrayList<>();
    for (Written file : staged) {
      String path = directory + LakePaths.fileName(file.path);
      moves.put(path, Path.of(file.path));
      published.add(new Written(path, file.rows, file.bytes, file.guarded));
    }
    state.engine.checkCancelled();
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
    return published;
  }

  private void requireOutsideLake() {
    String data = LakePaths.asDirectory(storage.identity(name.attachment().lake().dataPath()));
    if (LakePaths.asDirectory(storage.identity(directory)).startsWith(data)) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "%s is inside the lake's data path, where cleanup would delete its files as orphans. Choose another directory."
              .formatted(directory));
    }
  }

  /** A reader of the directory would take any other file for rows too. */
  private Set<String> earlierFiles(boolean overwrite) {
    Set<String> files = new HashSet<>();
    for (Storage.Entry entry : storage.list(directory)) {
      String file = entry.path().substring(directory.length());
      boolean ours = OWN_NAME.matcher(file).matches();
      if (!ours || !overwrite) {
        throw new LakeException(
            ErrorCode.ALREADY_EXISTS,
            "%s is not empty: it has %s. %s"
                .formatted(
                    directory,
                    file,
                    ours
                        ? "To replace an earlier export, give --overwrite."
                        : "Export to a new or empty directory."));
      }
      files.add(entry.path());
    }
    return files;
  }
}
