package dev.pintail.engine.internal.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The top-level columns of Parquet files. */
public final class ParquetSchemas {
  /**
   * One top-level column.
   *
   * @param typeName the type that DuckDB reads it as
   * @param leaves how many of the file's leaf columns it has
   * @param innerIds the field ids inside it, in depth-first order
   */
  public record TopColumn(
      String name, @Nullable Long fieldId, String typeName, int leaves, List<Long> innerIds) {}

  /** By local path. The footers must be there. */
  public static Map<String, List<TopColumn>> read(Scope scope, String files) {
    Map<String, List<TopColumn>> schemas = new HashMap<>();
    SchemaElement.read(scope.connection, files)
        .forEach(
            (file, columns) ->
                schemas.put(file, columns.stream().map(ParquetSchemas::topColumn).toList()));
    return schemas;
  }

  /** The schema of each file. It is remembered if the file's name can never be used again. */
  public static Map<StoredFile, List<TopColumn>> of(
      Scope scope, Storage storage, List<StoredFile> files) {
    Cache<StoredFile, List<TopColumn>> cache = scope.connection.database.fileSchemas;
    files.stream().filter(file -> !LakePaths.isWriterNamed(file.path())).forEach(cache::invalidate);
    return cache.getAll(
        files,
        unknown -> {
          LocalFiles local = new LocalFiles(scope, storage, List.copyOf(unknown)).fetchFooters();
          Map<String, List<TopColumn>> byPath = read(scope, local.sql());
          Map<List<TopColumn>, List<TopColumn>> shared = new HashMap<>();
          Map<StoredFile, List<TopColumn>> schemas = new HashMap<>();
          for (StoredFile file : unknown) {
            schemas.put(
                file,
                shared.computeIfAbsent(
                    byPath.getOrDefault(local.pathOf(file), List.of()), schema -> schema));
          }
          return schemas;
        });
  }

  private static TopColumn topColumn(SchemaElement top) {
    return new TopColumn(
        top.name(),
        top.id(),
        top.typeName(),
        (int) top.leaves().count(),
        top.flatten().skip(1).map(SchemaElement::id).filter(Objects::nonNull).toList());
  }
}
