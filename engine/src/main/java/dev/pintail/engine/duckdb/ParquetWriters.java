package dev.pintail.engine.duckdb;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.model.StoredFile;
import dev.pintail.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells by who wrote a file whether the bounds in its footer can be trusted. */
final class ParquetWriters {
  private static final int MAX_REMEMBERED_FILES = 50_000;
  private static final Pattern WRITER = Pattern.compile("(\\S+) version v?(\\d{1,9})\\..*");

  /** Until this version, Arrow's C++ writer compared decimals wrongly (PARQUET-1655). */
  private static final int FIRST_SOUND_ARROW = 4;

  private static final Cache<StoredFile, Boolean> SOUND =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_REMEMBERED_FILES).build();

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
                isSound(requireNonNullElse(row.getString(2), ""), row.getBoolean(3))));
    return sound;
  }

  /** The same for all of some files together. The answer for each is remembered. */
  static boolean allHaveSoundBounds(Scope scope, Storage storage, List<StoredFile> files) {
    return !SOUND
        .getAll(
            files,
            unknown -> {
              LocalFiles local =
                  new LocalFiles(scope, storage, List.copyOf(unknown)).fetchFooters();
              Map<String, Boolean> byPath = haveSoundBounds(scope.connection, local.sql());
              Map<StoredFile, Boolean> sound = new HashMap<>();
              unknown.forEach(
                  file -> sound.put(file, byPath.getOrDefault(local.pathOf(file), false)));
              return sound;
            })
        .containsValue(false);
  }

  /**
   * The same value, of which DuckDB's optimizer knows no bounds. Otherwise it skips row groups by
   * whatever their footer says.
   */
  static String withoutBounds(String value) {
    return "(CASE WHEN %s IS NOT NULL THEN %s END)".formatted(value, value);
  }

  /**
   * Without column orders, the format leaves the meaning of bounds open. Old writers compared
   * decimals, strings and INT96 as signed bytes, and unsigned numbers as signed ones.
   */
  private static boolean isSound(String createdBy, boolean hasColumnOrders) {
    Matcher writer = WRITER.matcher(createdBy);
    if (writer.matches()
        && writer.group(1).startsWith("parquet-cpp")
        && Integer.parseInt(writer.group(2)) < FIRST_SOUND_ARROW) {
      return false;
    }
    // DuckDB ordered each type by its values long before it said so.
    return hasColumnOrders || createdBy.startsWith("DuckDB");
  }
}
