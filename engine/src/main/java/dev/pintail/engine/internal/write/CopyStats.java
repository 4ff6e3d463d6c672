package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ChunkStats;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.GeometryBounds;
import dev.pintail.model.file.VariantStats;
import dev.pintail.model.value.ValueText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statistics that COPY reports for one file, as the format wants them. */
final class CopyStats {
  private final Map<List<String>, Map<?, ?>> byPath = new LinkedHashMap<>();
  private final Map<Long, ColumnStats> columns = new HashMap<>();
  private final List<VariantStats> variants = new ArrayList<>();

  CopyStats(Map<?, ?> reported, List<Column> fileColumns) {
    reported.forEach(
        (path, stats) -> byPath.put(Names.unquoteAll(path.toString(), '.'), (Map<?, ?>) stats));
    fileColumns.forEach(column -> collect(column, List.of(column.name())));
  }

  Map<Long, ColumnStats> columns() {
    return columns;
  }

  List<VariantStats> variants() {
    return variants;
  }

  /** Whether a top-level column has a NULL. DuckDB does not count those of intervals. */
  boolean hasNull(Column column) {
    return requireNonNullElse(
            number(byPath.getOrDefault(List.of(column.name()), Map.of()), "null_count"), 0L)
        > 0;
  }

  private void collect(Column column, List<String> path) {
    column.children().forEach(child -> collect(child, below(path, child.name())));
    if (column.children().isEmpty()) {
      columns.put(column.id(), stats(path, column.type()));
    }
    if (column.type().kind() == TypeKind.VARIANT) {
      Object layout = byPath.getOrDefault(below(path, "metadata"), Map.of()).get("variant_type");
      DuckTypes.parse(String.valueOf(layout))
          .ifPresent(type -> collectShredded(column, type, path, ""));
    }
  }

  /**
   * A shredded field is a struct of {@code value}, for what did not fit the field's type, and
   * {@code typed_value}.
   */
  private void collectShredded(Column column, Type shredded, List<String> path, String fieldPath) {
    Type typed =
        shredded.fields().stream()
            .filter(field -> field.name().equals("typed_value"))
            .map(Field::type)
            .findFirst()
            .orElse(null);
    if (typed == null) {
      return;
    }
    List<String> typedPath = below(path, "typed_value");
    for (Field field : typed.fields()) {
      String name = typed.kind() == TypeKind.LIST ? field.name() : Names.quote(field.name());
      collectShredded(
          column,
          field.type(),
          below(typedPath, field.name()),
          fieldPath.isEmpty() ? name : fieldPath + "." + name);
    }
    ColumnStats stats = stats(typedPath, typed);
    ColumnStats leftovers = stats(below(path, "value"), Type.BLOB);
    // A leftover that is only the variant's own NULL does not spoil the bounds.
    boolean complete = Objects.equals(leftovers.valueCount(), 0L) || "00".equals(leftovers.max());
    if (!typed.isNested() && complete) {
      variants.add(
          new VariantStats(
              column.id(), fieldPath.isEmpty() ? "root" : fieldPath, typed.formatName(), stats));
    }
  }

  private ColumnStats stats(List<String> path, Type type) {
    Map<?, ?> reported = byPath.getOrDefault(path, Map.of());
    long total = requireNonNullElse(number(reported, "num_values"), 0L);
    Object nan = reported.get("has_nan");
    return ChunkStats.combine(
        type,
        List.of(
            new ChunkStats(
                number(reported, "column_size_bytes"),
                total,
                total == 0 ? null : number(reported, "null_count"),
                (String) reported.get("min"),
                (String) reported.get("max"),
                nan == null ? null : nan.equals("true"),
                type.kind() == TypeKind.GEOMETRY ? box(reported) : null)));
  }

  private static GeometryBounds box(Map<?, ?> reported) {
    Map<String, Double> edges = new HashMap<>();
    for (String edge : GeometryBounds.EDGES) {
      Object value = reported.get("bbox_" + edge);
      if (value != null) {
        edges.put(edge, (Double) ValueText.parse(Type.FLOAT64, value.toString()));
      }
    }
    Object kinds = reported.get("geo_types");
    List<?> types =
        kinds == null
            ? List.of()
            : (List<?>) ValueText.parse(Type.list(Type.VARCHAR), kinds.toString());
    return new GeometryBounds(edges, types.stream().map(String::valueOf).collect(toSet()));
  }

  private static @Nullable Long number(Map<?, ?> reported, String key) {
    Object value = reported.get(key);
    return value == null ? null : Long.valueOf(value.toString());
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
