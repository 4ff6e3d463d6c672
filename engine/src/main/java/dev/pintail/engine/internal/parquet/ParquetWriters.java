package dev.pintail.engine.internal.parquet;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.file.FooterBounds;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells by who wrote a file whether the bounds in its footer can be trusted. */
public final class ParquetWriters {

  private ParquetWriters() {}

  /** By local path. The footers must be there. */
  static Map<String, Boolean> haveSoundBounds(DuckConnection connection, String files) {
    Map<String, Boolean> sound = new HashMap<>();
    connection.forEachRow(
        "SELECT file_name, created_by, column_orders IS NOT NULL FROM parquet_file_metadata(%s)"
            .formatted(files),
        row ->
            sound.put(
                row.getString(1),
                FooterBounds.areSound(
                    requireNonNullElse(row.getString(2), ""), row.getBoolean(3))));
    return sound;
  }

  /** The same for all of some files together. The answer for each is remembered. */
  public static boolean allHaveSoundBounds(Scope scope, Storage storage, List<StoredFile> files) {
    Cache<StoredFile, Boolean> cache = DuckDb.of(scope.connection()).footers.soundBounds;
    return !ParquetSchemas.lookUp(
            cache, scope, storage, files, list -> haveSoundBounds(scope.connection(), list), false)
        .containsValue(false);
  }

  /**
   * The same value, of which DuckDB's optimizer knows no bounds. Otherwise it skips row groups by
   * whatever their footer says.
   */
  public static String withoutBounds(String value) {
    return "TRY(" + value + ")";
  }
}
