package dev.pintail.spark.internal.parquet;

import dev.pintail.model.Column;
import dev.pintail.model.Names;
import dev.pintail.model.file.NameMapping;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.schema.GroupType;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's columns among the fields of a file: by field id, or through a name mapping.
 *
 * @param entries the mapping's entries at this level; null to go by field id
 */
public record FieldFinder(@Nullable List<NameMapping.Entry> entries) {
  public static final FieldFinder BY_ID = new FieldFinder(null);

  Optional<org.apache.parquet.schema.Type> find(GroupType group, Column column) {
    if (entries == null) {
      return group.getFields().stream()
          .filter(field -> field.getId() != null && field.getId().intValue() == column.id())
          .findFirst();
    }
    NameMapping.Entry entry = entry(column).orElse(null);
    if (entry == null || entry.fromPath()) {
      return Optional.empty();
    }
    String name = entry.sourceName();
    return group.containsField(name)
        ? Optional.of(group.getType(name))
        : group.getFields().stream().filter(field -> Names.same(field.getName(), name)).findFirst();
  }

  public Optional<NameMapping.Entry> entry(Column column) {
    return entries == null ? Optional.empty() : NameMapping.find(entries, column.id());
  }

  /** The finder for the fields of a column. */
  FieldFinder inside(Column column) {
    return entries == null
        ? this
        : new FieldFinder(entry(column).map(NameMapping.Entry::children).orElse(List.of()));
  }
}
