package dev.pintail.engine.internal.parquet;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An element of a Parquet file's schema, as the footer has it.
 *
 * @param converted its annotation of the older kind
 * @param logical its annotation of the newer kind, as DuckDB prints it
 * @param typeName the type that DuckDB reads it as
 */
record SchemaElement(
    String name,
    @Nullable Long id,
    String physical,
    String converted,
    String logical,
    String repetition,
    int precision,
    String typeName,
    int childCount,
    List<SchemaElement> children) {

  private static final Set<String> RARE_ANNOTATIONS =
      Set.of("TIMESTAMP_MILLIS", "TIME_MILLIS", "ENUM");

  /** The top-level columns of each file, by local path. The footers must be there. */
  static Map<String, List<SchemaElement>> read(DuckConnection connection, String files) {
    Map<String, Map<Long, SchemaElement>> flat = new HashMap<>();
    connection.forEachRow(
        """
        SELECT file_name, column_id, name, field_id, type, converted_type, logical_type, repetition_type,
          precision, duckdb_type, num_children
        FROM parquet_schema(%s)
        """
            .formatted(files),
        row ->
            flat.computeIfAbsent(row.getString(1), unused -> new TreeMap<>())
                .put(
                    row.getLong(2),
                    new SchemaElement(
                        row.getString(3),
                        (Long) row.getObject(4),
                        requireNonNullElse(row.getString(5), ""),
                        requireNonNullElse(row.getString(6), ""),
                        requireNonNullElse(row.getString(7), ""),
                        requireNonNullElse(row.getString(8), ""),
                        row.getInt(9),
                        requireNonNullElse(row.getString(10), ""),
                        row.getInt(11),
                        new ArrayList<>())));
    Map<String, List<SchemaElement>> columns = new HashMap<>();
    flat.forEach((file, all) -> columns.put(file, nest(all.values().iterator()).children));
    return columns;
  }

  private static SchemaElement nest(Iterator<SchemaElement> depthFirst) {
    SchemaElement element = depthFirst.next();
    for (int i = 0; i < element.childCount; i++) {
      element.children.add(nest(depthFirst));
    }
    return element;
  }

  /** This element and all inside it, parents before children. */
  Stream<SchemaElement> flatten() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(SchemaElement::flatten));
  }

  Stream<SchemaElement> leaves() {
    return flatten().filter(element -> element.children.isEmpty());
  }

  private boolean isRepeated() {
    return repetition.equals("REPEATED");
  }

  boolean isRequired() {
    return repetition.equals("REQUIRED");
  }

  boolean holdsInt96() {
    return leaves().anyMatch(leaf -> leaf.physical.equals("INT96"));
  }

  boolean holdsFloat() {
    return leaves()
        .anyMatch(leaf -> leaf.typeName.equals("FLOAT") || leaf.typeName.equals("DOUBLE"));
  }

  /** DuckDB reads such a decimal as a double. */
  boolean holdsWideDecimal() {
    return leaves().anyMatch(leaf -> leaf.precision > Type.MAX_PRECISION);
  }

  /**
   * The elements that hold the fields of a nested value of this kind, which are inside a repeated
   * group in the usual form of a list or a map.
   */
  List<SchemaElement> parts(Type type) {
    return type.kind() != TypeKind.STRUCT && hasThreeLevels(type)
        ? children.get(0).children
        : children;
  }

  /** Whether it is laid out as today's writers lay out the type. */
  boolean isUsual(Type type) {
    TypeKind kind = type.kind();
    return !isRepeated()
        && (type.isNested()
            ? kind == TypeKind.STRUCT || hasThreeLevels(type)
            : switch (physical) {
              case "INT96" -> false;
              case "FIXED_LEN_BYTE_ARRAY" -> kind == TypeKind.DECIMAL || kind == TypeKind.UUID;
              case "BYTE_ARRAY" ->
                  kind != TypeKind.DECIMAL && !RARE_ANNOTATIONS.contains(converted);
              default -> !RARE_ANNOTATIONS.contains(converted);
            });
  }

  private boolean hasThreeLevels(Type type) {
    SchemaElement wrapper = children.size() == 1 ? children.get(0) : null;
    return wrapper != null
        && wrapper.isRepeated()
        && wrapper.childCount == type.fields().size()
        && !wrapper.name.equals("array")
        && !wrapper.name.endsWith("_tuple");
  }

  /** Whether it is a geometry only by the file's GeoParquet metadata, and else a plain blob. */
  boolean isGeometryByMetadata() {
    return typeName.startsWith(TypeKind.GEOMETRY.sqlName())
        && children.isEmpty()
        && logical.isEmpty();
  }
}
