package dev.pintail.bridge.internal.view;

import static java.util.Collections.singleton;

import dev.pintail.model.Column;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.file.NameMapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the one name by which readers will look for each column in every file. A renamed column
 * has several, and the files with any other must be copied, so the one with the most bytes wins.
 */
final class StoredNames {
  private final Map<Long, Map<String, Long>> bytesByName = new HashMap<>();

  /** The columns under the given names. One without a name there keeps its own. */
  static List<Column> apply(List<Column> columns, Map<Long, String> names) {
    List<Column> renamed = new ArrayList<>();
    for (Column column : columns) {
      Column named = column.withName(names.getOrDefault(column.id(), column.name()));
      renamed.add(
          column.children().isEmpty()
              ? named
              : named.withChildren(apply(column.children(), names)));
    }
    return renamed;
  }

  void count(List<Column> columns, ExternalFile footer, @Nullable NameMapping mapping) {
    List<NameMapping.Entry> entries = mapping == null ? null : mapping.entries();
    count(columns, footer.fields(), entries, false, footer.stored().size());
  }

  /** Whether some file that was counted has a column under another name than this. */
  boolean differsFrom(Map<Long, String> names) {
    return bytesByName.entrySet().stream()
        .anyMatch(
            column ->
                !singleton(names.get(column.getKey())).containsAll(column.getValue().keySet()));
  }

  /** By column id. */
  Map<Long, String> choose(List<Column> columns) {
    Map<Long, String> chosen = new HashMap<>();
    choose(columns, chosen);
    return chosen;
  }

  private void count(
      List<Column> columns,
      List<FileField> nodes,
      @Nullable List<NameMapping.Entry> entries,
      boolean byPosition,
      long bytes) {
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      FileField node =
          byPosition && i < nodes.size()
              ? nodes.get(i)
              : FileFit.seenByLake(column, nodes, entries);
      if (node != null) {
        if (!byPosition) {
          bytesByName
              .computeIfAbsent(column.id(), unused -> new TreeMap<>())
              .merge(node.name(), bytes, Long::sum);
        }
        count(
            column.children(),
            node.children(),
            FileFit.entriesBelow(column, entries),
            column.type().kind() != TypeKind.STRUCT,
            bytes);
      }
    }
  }

  private void choose(List<Column> siblings, Map<Long, String> chosen) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    // Columns that files have come first: a new one can take any name.
    for (Column column :
        siblings.stream()
            .sorted(Comparator.comparing(sibling -> !bytesByName.containsKey(sibling.id())))
            .toList()) {
      String name =
          bytesByName.getOrDefault(column.id(), Map.of()).entrySet().stream()
              .max(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .orElse(column.name());
      while (!taken.add(name)) {
        name += "_" + column.id();
      }
      chosen.put(column.id(), name);
      choose(column.children(), chosen);
    }
  }
}
