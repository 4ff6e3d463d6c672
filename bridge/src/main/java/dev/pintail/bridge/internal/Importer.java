package dev.pintail.bridge.internal;

import static java.util.stream.Collectors.toMap;

import dev.pintail.bridge.BridgeProcedures;
import dev.pintail.bridge.internal.delta.DeltaSource;
import dev.pintail.bridge.internal.iceberg.IcebergSource;
import dev.pintail.bridge.internal.iceberg.IcebergTables;
import dev.pintail.bridge.internal.iceberg.RemoteCatalog;
import dev.pintail.bridge.internal.source.SourceTable;
import dev.pintail.bridge.internal.source.TableImport;
import dev.pintail.bridge.internal.view.Format;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import dev.pintail.model.file.LakePaths;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Call;
import dev.pintail.storage.LocalFile;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One import: it makes tables of a lake from Iceberg or Delta tables.
 *
 * @param withHistory whether each version that the source still has becomes a snapshot
 */
public record Importer(Workbench bench, Arguments arguments, String source, boolean withHistory) {
  /** The parameters that only the URL of a catalog takes. */
  public static final String CATALOG_PARAMETERS =
      "source_table skip_tables:varchar[] token credential warehouse scope oauth2_server_uri";

  public static Importer of(Call call) {
    Arguments given = call.arguments();
    return new Importer(
        Workbench.of(call),
        given,
        given.get("source").text("The source"),
        given.flag("history", true));
  }

  /** Gives a row for each table. With null, the source tells its format. */
  public List<List<@Nullable Object>> run(@Nullable Format format) {
    List<String> forCatalog =
        RowSet.fields(CATALOG_PARAMETERS).stream()
            .map(Field::name)
            .filter(arguments.named()::containsKey)
            .toList();
    if (format != Format.DELTA && BridgeProcedures.isCatalogUrl(source)) {
      return fromCatalog(forCatalog);
    }
    if (!forCatalog.isEmpty()) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "The parameter \"%s\" is only for the URL of a catalog.", forCatalog.get(0));
    }
    SourceTable table =
        format != Format.DELTA && IcebergTables.isMetadataFile(source)
            ? IcebergSource.read(bench, source, withHistory)
            : fromDirectory(format);
    String own = LakePaths.fileName(Workbench.withoutSlash(table.location()));
    return List.of(take(table, target(Schema.MAIN, own)));
  }

  private SourceTable fromDirectory(@Nullable Format format) {
    String root = bench.absolute(LakePaths.asDirectory(source));
    if (!bench.storage().isRemote(root) && Files.isRegularFile(LocalFile.pathOf(root))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "\"%s\" is a file, but not an Iceberg table's .metadata.json file. For a Delta table,"
              + " give its directory.",
          source);
    }
    // Where a table has both, Delta's log is the original and Iceberg's metadata follows it.
    if (format == null ? DeltaSource.isTable(bench, root) : format == Format.DELTA) {
      return DeltaSource.read(bench, root, withHistory);
    }
    if (format != null || IcebergSource.isTable(bench, root)) {
      return IcebergSource.read(bench, IcebergSource.newestFile(bench, root), withHistory);
    }
    throw ErrorCode.NOT_FOUND.error(
        "No table was found at \"%s\". Give the directory of a Delta table, an Iceberg table's"
            + " .metadata.json file, or the URL of an Iceberg REST catalog.",
        source);
  }

  /** One table after another. A name is {@code namespace.table}, but a skipped one may be bare. */
  private List<List<@Nullable Object>> fromCatalog(List<String> given) {
    String only = arguments.text("source_table").orElse(null);
    List<String> skipped = arguments.texts("skip_tables");
    Map<String, String> properties =
        given.stream()
            .filter(name -> !List.of("source_table", "skip_tables").contains(name))
            .collect(toMap(name -> name.replace('_', '-'), name -> arguments.get(name).text(name)));
    if (only == null ? arguments.find("table_name").isPresent() : !only.contains(".")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Say which table of the catalog to import, as NAMESPACE.TABLE.");
    }
    try (RemoteCatalog catalog = new RemoteCatalog(bench, source, properties)) {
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
          throw ErrorCode.ALREADY_EXISTS.error(
              "Nothing was imported: the name \"%s\" is taken. Skip %s, or import it under another"
                  + " name.",
              name, String.join(".", levels));
        }
        chosen.put(name, levels);
      }
      List<List<@Nullable Object>> done = new ArrayList<>();
      chosen.forEach(
          (name, levels) -> {
            try {
              done.add(take(catalog.read(levels, withHistory), name));
            } catch (LakeException e) {
              throw chosen.size() == 1
                  ? e
                  : e.code()
                      .error(
                          e,
                          "The import stopped at %s, after %s other tables, which stay. %s",
                          String.join(".", levels),
                          done.size(),
                          e.getMessage());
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

  private List<@Nullable Object> take(SourceTable table, TableName name) {
    return new TableImport(bench, table, name, arguments.flag("copy", true)).run();
  }

  private TableName target(String ownSchema, String ownName) {
    return new TableName(
        arguments.text("schema").orElse(ownSchema), arguments.text("table_name").orElse(ownName));
  }
}
