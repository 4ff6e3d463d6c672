package dev.pintail.engine.internal.parquet;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.storage.Globs;
import dev.pintail.storage.Storage;
import java.util.Comparator;
import java.util.List;

/** Finds the files that a user names by a path or a glob. */
public final class FilePatterns {
  private FilePatterns() {}

  /** At least one, in the order of their paths. */
  public static List<Storage.Entry> expand(
      DuckConnection connection, Storage storage, String pattern) {
    List<Storage.Entry> matches =
        storage.isRemote(pattern)
            ? Globs.expand(storage, pattern)
            : local(connection, storage, pattern);
    if (matches.isEmpty()) {
      throw noMatch(pattern);
    }
    return matches.stream().sorted(Comparator.comparing(Storage.Entry::path)).toList();
  }

  public static LakeException noMatch(String pattern) {
    return new LakeException(
        ErrorCode.NOT_FOUND, "No files found that match \"%s\".".formatted(pattern));
  }

  /** DuckDB's own glob walks no more of a local disk than the pattern needs. */
  private static List<Storage.Entry> local(
      DuckConnection connection, Storage storage, String pattern) {
    return storage
        .find(pattern)
        .map(List::of)
        .orElseGet(
            () ->
                connection
                    .query("SELECT file FROM glob(?)", row -> row.getString(1), pattern)
                    .stream()
                    .flatMap(path -> storage.find(path).stream())
                    .toList());
  }
}
