package dev.pintail.engine.internal.read;

import dev.pintail.engine.internal.parquet.ParquetSchemas.TopColumn;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.Column;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The columns of files that agree on what each name and each field id means. Such files can be read
 * by name, which is the only way in which DuckDB's optimizer sees their sizes and statistics.
 */
final class CommonSchema {
  /** A file's own column would hide the reader's. */
  private static final Set<String> READER_COLUMNS = Set.of("file_index", "file_row_number");

  private final Set<List<TopColumn>> schemas;
  private final Map<String, TopColumn> byName = new HashMap<>();
  private final Map<Long, TopColumn> byId = new HashMap<>();

  private CommonSchema(Collection<List<TopColumn>> schemas) {
    this.schemas = Set.copyOf(schemas);
  }

  /** Empty if the files disagree, as after a rename or a change of type. */
  static Optional<CommonSchema> of(Collection<List<TopColumn>> schemas) {
    CommonSchema common = new CommonSchema(schemas);
    return common.schemas.stream().flatMap(List::stream).allMatch(common::add)
        ? Optional.of(common)
        : Optional.empty();
  }

  private boolean add(TopColumn column) {
    String name = Names.fold(column.name());
    return !name.isEmpty()
        && !READER_COLUMNS.contains(name)
        && byName.computeIfAbsent(name, unused -> column).equals(column)
        && (column.fieldId() == null
            || byId.computeIfAbsent(column.fieldId(), unused -> column).equals(column));
  }

  Optional<TopColumn> withId(long id) {
    return Optional.ofNullable(byId.get(id));
  }

  Optional<TopColumn> named(String name) {
    return Optional.ofNullable(byName.get(Names.fold(name)));
  }

  boolean isInEveryFile(TopColumn column) {
    return schemas.stream().allMatch(schema -> schema.contains(column));
  }

  static boolean hasType(TopColumn stored, Type type) {
    return DuckTypes.parse(stored.typeName()).filter(type::equals).isPresent();
  }

  /** A field that was dropped and added again has the same name and type, but another id. */
  static boolean hasFieldsOf(TopColumn stored, Column column) {
    return stored.innerIds().equals(Column.flatten(column.children()).map(Column::id).toList());
  }
}
