package dev.pintail.engine.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.model.DeleteFile;
import dev.pintail.model.Deletions;
import java.util.function.Function;

/** The content of delete files, which never change. */
final class DeletionCache {
  /** A position takes at most a few bytes. */
  private static final long MAX_POSITIONS = Runtime.getRuntime().maxMemory() / 16 / 4;

  private final Cache<DeleteFile, Deletions> deletions =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_POSITIONS)
          .weigher(
              (DeleteFile file, Deletions value) ->
                  (int) Math.min(Integer.MAX_VALUE, 100 + file.count()))
          .build();

  Deletions get(DeleteFile file, Function<DeleteFile, Deletions> read) {
    return deletions.get(file, read);
  }
}
