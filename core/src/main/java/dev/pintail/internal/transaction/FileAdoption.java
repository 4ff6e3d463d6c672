package dev.pintail.internal.transaction;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.NameMapping;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.FileTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches an outside Parquet file to a table by name, and works out what to register for it. */
public final class FileAdoption {
  private static final Set<TypeKind> TIMES = Set.of(TypeKind.TIME, TypeKind.TIME_NS);

  private final Table table;
  private final ExternalFile file;
  private final ExternalFile.Rules rules;
  private final Map<String, @Nullable String> hiveValues;
  private final Map<Long, ColumnStats> stats = new HashMap<>();

  public FileAdoption(Table table, ExternalFile file, ExternalFile.Rules rules) {
    this.table = table;
    this.file = file;
    this.rules = rules;
    this.hiveValues =
        rules.hivePartitioning() ? LakePaths.hiveValues(file.stored().path()) : Map.of();
  }

  public WrittenFile describe() {
    NameMapping mapping = new NameMapping(mapFields(table.columns(), file.fields(), ""));
    for (Column column : table.columns()) {
      if (!column.nullable() && file.recordCount() > 0) {
        requireNoNulls(column);
      }
    }
    stats.keySet().retainAll(Column.leafTypes(table.columns()).keySet());
    return new WrittenFile(
        file.stored(), file.recordCount(), stats, List.of(), partitionValues(), mapping);
  }

  private List<NameMapping.Entry> mapFields(
      List<Column> columns, List<FileField> fields, String prefix) {
    List<NameMapping.Entry> entries = new ArrayList<>();
    List<FileField> unused = new ArrayList<>(fields);
    for (Column column : columns) {
      Optional<FileField> field =
          unused.stream()
              .filter(candidate -> Names.same(candidate.name(), column.name()))
              .findFirst();
      field.ifPresent(unused::remove);
      if (prefix.isEmpty() && hiveValues.containsKey(Names.fold(column.name()))) {
        Object value = FileTask.pathValue(file.stored().path(), column.name(), column.type());
        stats.put(column.id(), ColumnStats.constant(column.type(), value, file.recordCount()));
        entries.add(new NameMapping.Entry(column.name(), column.id(), true, List.of()));
      } else if (field.isPresent()) {
        entries.add(map(column, field.get(), field.get().name(), prefix + column.name()));
      } else if (rules.allowMissing()) {
        setConstant(column, column.initialValue());
        if (!prefix.isEmpty() && column.initialDefault() != null) {
          stats.put(column.id(), ColumnStats.UNKNOWN);
        }
      } else {
        throw refusal(
            "column \"%s%s\" is in the table but not in the file. Use allow_missing => true to give it its default"
                .formatted(prefix, column.name()));
      }
    }
    if (!unused.isEmpty() && !rules.ignoreExtraColumns()) {
      throw refusal(
          "column \"%s%s\" is in the file but not in the table. Use ignore_extra_columns => true to leave it out"
              .formatted(prefix, unused.get(0).name()));
    }
    return entries;
  }

  private NameMapping.Entry map(Column column, FileField field, String sourceName, String path) {
    Type found = field.type();
    if (found == null || !fits(found, column.type())) {
      throw refusal(
          "column \"%s\" is %s in the table, which cannot take the file's %s"
              .formatted(path, column.type(), field.typeName()));
    }
    if (found.kind() == TypeKind.NULL) {
      // It counts as a missing column would, but for the default.
      setConstant(column, null);
      return new NameMapping.Entry(sourceName, column.id(), false, List.of());
    }
    stats.put(column.id(), statsAs(column.type(), found, field.stats()));
    List<Column> children = column.children();
    List<FileField> inner = field.children();
    List<NameMapping.Entry> entries =
        switch (found.kind()) {
          case STRUCT -> mapFields(children, inner, path + ".");
          case LIST ->
              List.of(
                  map(children.get(0), inner.get(0), NameMapping.LIST_ELEMENT, path + ".element"));
          case MAP ->
              List.of(
                  map(children.get(0), inner.get(0), "key", path + ".key"),
                  map(children.get(1), inner.get(1), "value", path + ".value"));
          default -> List.of();
        };
    return new NameMapping.Entry(sourceName, column.id(), false, entries);
  }

  /** Notes that a column has one value in all rows, and that its fields have none. */
  private void setConstant(Column column, @Nullable Object value) {
    stats.put(column.id(), ColumnStats.constant(column.type(), value, file.recordCount()));
    column.children().forEach(child -> setConstant(child, null));
  }

  private static ColumnStats statsAs(Type wanted, Type found, ColumnStats stats) {
    if (stats.min() == null || stats.max() == null || !ColumnStats.hasBounds(wanted)) {
      return stats.withBounds(null, null);
    }
    // The engine refuses a file with nanoseconds that its column would lose.
    Type from =
        found.kind().isZonedTimestamp() && wanted.kind().isZonedTimestamp() ? wanted : found;
    return stats.withBounds(
        Retyping.bound(stats.min(), from, wanted), Retyping.bound(stats.max(), from, wanted));
  }

  /** Whether the column takes the type. Single values may still not fit, which an engine checks. */
  private static boolean fits(Type found, Type wanted) {
    TypeKind from = found.kind();
    TypeKind to = wanted.kind();
    if (from.isInteger() && to.isInteger()) {
      return from.isUnsigned() == to.isUnsigned()
          ? from.integerBits() <= to.integerBits()
          : from.isUnsigned() && from.integerBits() < to.integerBits();
    }
    if (from.isZonelessTimestamp() && to.isZonelessTimestamp()) {
      return from != TypeKind.TIMESTAMP_NS
          || to == TypeKind.TIMESTAMP
          || to == TypeKind.TIMESTAMP_NS;
    }
    if (from == TypeKind.DECIMAL && to == TypeKind.DECIMAL) {
      return found.scale() <= wanted.scale() && found.precision() <= wanted.precision();
    }
    return from == to
        || from == TypeKind.NULL
        || (from == TypeKind.FLOAT32 && to == TypeKind.FLOAT64)
        || (from == TypeKind.JSON && to == TypeKind.VARCHAR)
        || (from.isZonedTimestamp() && to.isZonedTimestamp())
        || (TIMES.contains(from) && TIMES.contains(to));
  }

  private void requireNoNulls(Column column) {
    // A nested value that is NULL counts as NULL in every leaf.
    List<Long> counts =
        Column.flatten(List.of(column))
            .map(part -> stats.getOrDefault(part.id(), ColumnStats.UNKNOWN).nullCount())
            .filter(Objects::nonNull)
            .toList();
    if (!counts.contains(0L)) {
      throw ErrorCode.CONSTRAINT.error(
          "Cannot add \"%s\": column \"%s\" is NOT NULL, and the file %s. Load it with INSERT.",
          file.stored().path(),
          column.name(),
          counts.isEmpty() || column.type().isNested()
              ? "does not prove that it has no NULL"
              : "has NULL in it");
    }
  }

  private List<@Nullable String> partitionValues() {
    PartitionSpec spec = table.partitioning();
    List<String> keys = spec.directoryKeys(table.columns()).stream().map(Names::fold).toList();
    if (!hiveValues.keySet().containsAll(keys)) {
      throw refusal(
          "its path must have key=value directories for all of the table's partition keys, "
              + String.join(", ", keys));
    }
    return keys.stream().<@Nullable String>map(hiveValues::get).toList();
  }

  private LakeException refusal(String reason) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "Cannot add \"%s\" to table \"%s\": %s.", file.stored().path(), table.name(), reason);
  }
}
