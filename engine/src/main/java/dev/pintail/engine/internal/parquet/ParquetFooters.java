package dev.pintail.engine.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.internal.parquet.ParquetSchemas.TopColumn;
import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.FileTask;
import dev.pintail.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads the columns and statistics of Parquet files that others wrote. */
public final class ParquetFooters {
  private static final int FILES_PER_QUERY = 500;

  /** A file's description, with its top-level columns as its footer spells them. */
  public record Footer(ExternalFile file, List<SchemaElement> schema) {}

  private ParquetFooters() {}

  /** The files in runs whose footers one query can read. */
  public static List<List<StoredFile>> batches(List<StoredFile> files) {
    List<List<StoredFile>> batches = new ArrayList<>();
    for (int start = 0; start < files.size(); start += FILES_PER_QUERY) {
      batches.add(files.subList(start, Math.min(files.size(), start + FILES_PER_QUERY)));
    }
    return batches;
  }

  /**
   * By path, mappings for the plan's files that have neither a mapping nor field ids. Their columns
   * go by position.
   */
  public static Map<String, NameMapping> positionalMappings(
      Scope scope, Storage storage, List<FileTask> tasks, List<Column> columns) {
    List<StoredFile> suspects =
        tasks.stream()
            .filter(task -> task.mapping() == null && !LakePaths.isWriterNamed(task.file().path()))
            .map(task -> task.file().stored())
            .toList();
    Map<String, NameMapping> mappings = new HashMap<>();
    if (suspects.isEmpty()) {
      return mappings;
    }
    Map<StoredFile, List<TopColumn>> schemas = ParquetSchemas.of(scope, storage, suspects);
    for (StoredFile file : suspects) {
      List<TopColumn> found = requireNonNull(schemas.get(file));
      if (found.stream().anyMatch(column -> column.fieldId() == null)) {
        mappings.put(
            file.path(),
            NameMapping.byPosition(found.stream().map(TopColumn::name).toList(), columns));
      }
    }
    return mappings;
  }

  public static List<Footer> describe(Scope scope, Storage storage, List<StoredFile> files) {
    LocalFiles opened = new LocalFiles(scope, storage, files).fetchFooters();
    String list = opened.sql();
    Map<String, List<SchemaElement>> schemas = SchemaElement.read(scope.connection, list);
    Map<String, Map<Integer, List<ChunkStats>>> chunks = ChunkStats.read(scope.connection, list);
    Map<String, Boolean> sound = ParquetWriters.haveSoundBounds(scope.connection, list);
    Map<String, Long> footerSizes = new HashMap<>();
    scope.connection.forEachRow(
        "SELECT file_name, footer_size FROM parquet_file_metadata(%s)".formatted(list),
        row -> footerSizes.put(row.getString(1), row.getLong(2)));

    List<Footer> footers = new ArrayList<>();
    for (StoredFile file : files) {
      String local = opened.pathOf(file);
      List<SchemaElement> schema = requireNonNull(schemas.get(local));
      Map<Integer, List<ChunkStats>> byLeaf = chunks.getOrDefault(local, Map.of());
      List<FileField> fields = new ArrayList<>();
      int leaf = 0;
      for (SchemaElement column : schema) {
        List<List<ChunkStats>> leaves = new ArrayList<>();
        for (SchemaElement element : column.leaves().toList()) {
          boolean bounded = sound.getOrDefault(local, false) && !element.holdsInt96();
          leaves.add(
              byLeaf.getOrDefault(leaf++, List.of()).stream()
                  .map(chunk -> bounded ? chunk : chunk.withoutBounds())
                  .map(
                      chunk ->
                          column.isRequired() && column.children().isEmpty()
                              ? chunk.withoutNulls()
                              : chunk)
                  .toList());
        }
        fields.add(column(column, leaves));
      }
      // Readers go by the row groups. Some writers have left the footer's own total at zero.
      long rows = byLeaf.getOrDefault(0, List.of()).stream().mapToLong(ChunkStats::rows).sum();
      StoredFile stored = new StoredFile(file.path(), file.size(), footerSizes.get(local), null);
      footers.add(new Footer(new ExternalFile(stored, rows, fields), schema));
    }
    return footers;
  }

  private static FileField column(SchemaElement column, List<List<ChunkStats>> leaves) {
    Type type = DuckTypes.parseStored(column.typeName()).orElse(null);
    Optional<String> unfit = unfitType(column);
    if (type == null || unfit.isPresent()) {
      return new FileField(
          column.name(), null, unfit.orElse(column.typeName()), List.of(), ColumnStats.UNKNOWN);
    }
    // A variant is one leaf to us, and many in the file.
    boolean leavesMatch = leafCount(type) == leaves.size();
    Iterator<List<ChunkStats>> next = leaves.iterator();
    return field(column.name(), type, () -> leavesMatch ? next.next() : List.of());
  }

  /** Names a column's type if DuckDB reads it as one of a lake's, but it is none. */
  private static Optional<String> unfitType(SchemaElement column) {
    if (column.holdsWideDecimal()) {
      return Optional.of("decimal of more than 38 digits");
    }
    return DuckTypes.unusualCoordinates(column.typeName())
        .map(
            system ->
                "geometry in the coordinate system %s, as a lake's are in longitude and latitude"
                    .formatted(system))
        .or(
            () ->
                // DuckDB's own lakes cannot read one.
                column.isGeometryByMetadata()
                    ? Optional.of("GeoParquet 1 geometry in place. Load it with INSERT")
                    : Optional.empty());
  }

  private static int leafCount(Type type) {
    return type.isNested()
        ? type.fields().stream().mapToInt(field -> leafCount(field.type())).sum()
        : 1;
  }

  private static FileField field(String name, Type type, Supplier<List<ChunkStats>> nextLeaf) {
    List<FileField> children = new ArrayList<>();
    type.fields().forEach(child -> children.add(field(child.name(), child.type(), nextLeaf)));
    return new FileField(
        name,
        type,
        type.sql(),
        children,
        type.isNested() ? ColumnStats.UNKNOWN : ChunkStats.combine(type, nextLeaf.get()));
  }
}
