package dev.pintail.engine.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.internal.parquet.ParquetSchemas.TopColumn;
import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.model.file.ChunkStats;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.StoredFile;
import dev.pintail.scan.FileTask;
import dev.pintail.storage.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the columns and statistics of Parquet files that others wrote. */
public final class ParquetFooters {
  private static final int FILES_PER_QUERY = 500;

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

  public static List<ExternalFile> describe(
      DuckConnection connection, Storage storage, List<StoredFile> files) {
    try (Scope scope = connection.scope()) {
      LocalFiles opened = new LocalFiles(scope, storage, files).fetchFooters();
      String list = opened.sql();
      Map<String, List<SchemaElement>> schemas = SchemaElement.read(connection, list);
      Map<String, Map<Integer, List<FooterChunk>>> chunks = FooterChunk.read(connection, list);
      Map<String, Boolean> sound = ParquetSchemas.haveSoundBounds(connection, list);
      String sizes = "SELECT file_name, footer_size FROM parquet_file_metadata(%s)".formatted(list);
      Map<String, Long> footerSizes = ResultValues.byName(connection, sizes, row -> row.getLong(2));
      List<ExternalFile> described = new ArrayList<>();
      for (StoredFile file : files) {
        String local = opened.pathOf(file);
        described.add(
            describe(
                new StoredFile(file.path(), file.size(), footerSizes.get(local), null),
                requireNonNull(schemas.get(local)),
                chunks.getOrDefault(local, Map.of()),
                sound.getOrDefault(local, false)));
      }
      return described;
    }
  }

  private static ExternalFile describe(
      StoredFile file,
      List<SchemaElement> schema,
      Map<Integer, List<FooterChunk>> byLeaf,
      boolean sound) {
    List<FileField> fields = new ArrayList<>();
    int leaf = 0;
    for (SchemaElement column : schema) {
      boolean required = column.isRequired() && column.children().isEmpty();
      Deque<Function<Type, ColumnStats>> leaves = new ArrayDeque<>();
      for (SchemaElement element : column.leaves().toList()) {
        List<FooterChunk> chunks = byLeaf.getOrDefault(leaf++, List.of());
        boolean bounded = sound && !element.holdsInt96();
        leaves.add(
            type ->
                ChunkStats.combine(
                    type,
                    chunks.stream().map(chunk -> chunk.as(type, bounded, required)).toList()));
      }
      fields.add(column(column, leaves));
    }
    // Readers go by the row groups. Some writers have left the footer's own total at zero.
    long rows = byLeaf.getOrDefault(0, List.of()).stream().mapToLong(FooterChunk::rows).sum();
    return new ExternalFile(file, rows, fields);
  }

  private static FileField column(SchemaElement column, Deque<Function<Type, ColumnStats>> leaves) {
    Type type = DuckTypes.parseStored(column.typeName()).orElse(null);
    Optional<String> unfit = unfitType(column);
    if (type == null || unfit.isPresent()) {
      String name = unfit.orElse(column.typeName());
      return new FileField(
          column.name(), column.id(), null, name, false, List.of(), ColumnStats.UNKNOWN);
    }
    // A variant is one leaf to us, and many in the file.
    if (leafCount(type) != leaves.size()) {
      leaves.clear();
    }
    return field(new Field(column.name(), type), column, leaves);
  }

  /** Names a column's type if DuckDB reads it as one of a lake's, but it is none. */
  private static Optional<String> unfitType(SchemaElement column) {
    if (column.holdsWideDecimal()) {
      return Optional.of("decimal of more than 38 digits");
    }
    Optional<String> system = DuckTypes.unusualCoordinates(column.typeName());
    if (system.isPresent()) {
      return Optional.of(
          "geometry in the coordinate system %s, as a lake's are in longitude and latitude"
              .formatted(system.get()));
    }
    // DuckDB's own lakes cannot read one.
    return column.isGeometryByMetadata()
        ? Optional.of("GeoParquet 1 geometry in place. Load it with INSERT")
        : Optional.empty();
  }

  private static int leafCount(Type type) {
    return type.isNested()
        ? type.fields().stream().mapToInt(field -> leafCount(field.type())).sum()
        : 1;
  }

  /** Takes the statistics of its leaves from the front of {@code leaves}. */
  private static FileField field(
      Field field, @Nullable SchemaElement element, Deque<Function<Type, ColumnStats>> leaves) {
    Type type = field.type();
    List<SchemaElement> parts = element == null ? List.of() : element.parts(type);
    List<FileField> children = new ArrayList<>();
    for (Field child : type.fields()) {
      boolean paired = parts.size() == type.fields().size();
      children.add(field(child, paired ? parts.get(children.size()) : null, leaves));
    }
    return new FileField(
        field.name(),
        element == null ? null : element.id(),
        type,
        type.sql(),
        element != null && element.isUsual(type),
        children,
        type.isNested() || leaves.isEmpty() ? ColumnStats.UNKNOWN : leaves.remove().apply(type));
  }
}
