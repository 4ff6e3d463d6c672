package dev.pintail.bridge.internal;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.bridge.internal.delta.DeltaSource;
import dev.pintail.bridge.internal.iceberg.IcebergSource;
import dev.pintail.bridge.internal.iceberg.IcebergTables;
import dev.pintail.bridge.internal.iceberg.RemoteCatalog;
import dev.pintail.bridge.internal.source.SourceTable;
import dev.pintail.bridge.internal.source.TableImport;
import dev.pintail.bridge.internal.source.TableImport.Imported;
import dev.pintail.bridge.internal.view.Format;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.LocalStorage;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes tables of a lake from Iceberg and Delta tables.
 *
 * @param copy whether to copy the data files, and not register them where they are
 * @param withHistory whether each version that the source still has becomes a snapshot
 * @param schema where the tables go; null for the source's namespace, or else main
 * @param tableName null for the source's name
 */
public record Importer(
    Workbench bench,
    boolean copy,
    boolean withHistory,
    @Nullable String schema,
    @Nullable String tableName) {

  /** Which format a metadata file, a directory or a catalog's URL is of. */
  public static Format formatOf(Workbench bench, String source) {
    if (RemoteCatalog.isUrl(source) || IcebergTables.isMetadataFile(source)) {
      return Format.ICEBERG;
    }
    String root = directory(bench, source);
    // Where a table has both, Delta's log is the original and Iceberg's metadata follows it.
    if (DeltaSource.isTable(bench, root)) {
      return Format.DELTA;
    }
    if (IcebergSource.isTable(bench, root)) {
      return Format.ICEBERG;
    }
    throw new LakeException(
        ErrorCode.NOT_FOUND,
        "No table was found at \"%s\". Give the directory of a Delta table, an Iceberg table's .metadata.json file, or the URL of an Iceberg REST catalog."
            .formatted(source));
  }

  public Imported fromDelta(String directory) {
    return single(DeltaSource.read(bench, directory(bench, directory), withHistory));
  }

  /** {@code place} is a metadata file, or the directory of a table that has no catalog. */
  public Imported fromIceberg(String place) {
    return single(
        IcebergSource.read(
            bench,
            IcebergTables.isMetadataFile(place) ? place : directory(bench, place),
            withHistory));
  }

  /**
   * Imports tables of a REST catalog, one after another. A name is {@code namespace.table}.
   *
   * @param only null for all tables but those of {@code skipped}, which may leave out the namespace
   */
  public List<Imported> fromCatalog(
      String url, Map<String, String> properties, @Nullable String only, List<String> skipped) {
    if (only == null ? tableName != null : !only.contains(".")) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "Say which table of the catalog to import, as NAMESPACE.TABLE.");
    }
    try (RemoteCatalog catalog = new RemoteCatalog(bench, url, properties)) {
      Map<TableName, List<String>> chosen = new LinkedHashMap<>();
      Set<String> taken = new HashSet<>();
      Definitions existing = bench.lake().latest().definitions();
      for (List<String> levels :
          only == null ? catalog.tables() : List.of(levelsOf(only, catalog))) {
        String own = levels.get(levels.size() - 1);
        TableName name = target(String.join("_", levels.subList(0, levels.size() - 1)), own);
        if (skipped.contains(own) || skipped.contains(String.join(".", levels))) {
          continue;
        }
        if (!taken.add(Names.fold(name.toString())) || existing.findRelation(name).isPresent()) {
          throw new LakeException(
              ErrorCode.ALREADY_EXISTS,
              "Nothing was imported: the name \"%s\" is taken. Skip %s, or import it under another name."
                  .formatted(name, String.join(".", levels)));
        }
        chosen.put(name, levels);
      }
      List<Imported> done = new ArrayList<>();
      chosen.forEach(
          (name, levels) -> {
            try {
              done.add(new TableImport(bench, catalog.read(levels, withHistory), name, copy).run());
            } catch (LakeException e) {
              throw chosen.size() == 1
                  ? e
                  : new LakeException(
                      e.code(),
                      "The import stopped at %s, after %s other tables, which stay. %s"
                          .formatted(String.join(".", levels), done.size(), e.getMessage()),
                      e);
            }
          });
      return done;
    }
  }

  /** Only the catalog can tell which of several dots are part of a name. */
  private static List<String> levelsOf(String name, RemoteCatalog catalog) {
    List<String> split = List.of(name.split("\\.", -1));
    return split.size() == 2 || catalog.has(split)
        ? split
        : catalog.tables().stream()
            .filter(levels -> String.join(".", levels).equals(name))
            .findFirst()
            .orElse(split);
  }

  private Imported single(SourceTable source) {
    String location = source.location();
    String own = LakePaths.fileName(location.substring(0, location.length() - 1));
    return new TableImport(bench, source, target(Schema.MAIN, own), copy).run();
  }

  private TableName target(String ownSchema, String ownName) {
    return new TableName(
        requireNonNullElse(schema, ownSchema), requireNonNullElse(tableName, ownName));
  }

  private static String directory(Workbench bench, String source) {
    String path = bench.absolute(LakePaths.asDirectory(source));
    if (!bench.storage().isRemote(path) && Files.isRegularFile(LocalStorage.toPath(path))) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "\"%s\" is a file, but not an Iceberg table's .metadata.json file. For a Delta table, give its directory."
              .formatted(source));
    }
    return path;
  }
}
