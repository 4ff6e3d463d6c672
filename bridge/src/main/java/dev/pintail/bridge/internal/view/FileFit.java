package dev.pintail.bridge.internal.view;

import dev.pintail.model.Column;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.file.NameMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether readers of a format would get the lake's values from a file as it is. Whatever
 * they are not known to get right does not fit.
 *
 * @param mapping how the lake finds the file's columns, if not by id
 * @param exact whether types must match without widening
 */
record FileFit(Format format, @Nullable NameMapping mapping, boolean exact) {

  /** The field that readers of the format take for a column, which has its stored name. */
  static @Nullable FileField seenByReaders(Format format, Column column, List<FileField> nodes) {
    return first(
        nodes,
        node ->
            format.matchesByName()
                ? node.name().equalsIgnoreCase(column.name())
                : Objects.equals(node.id(), column.id()));
  }

  /** The field that the lake takes for a column. {@code entries} are those beside it, if any. */
  static @Nullable FileField seenByLake(
      Column column, List<FileField> nodes, @Nullable List<NameMapping.Entry> entries) {
    if (entries == null) {
      return first(nodes, node -> Objects.equals(node.id(), column.id()));
    }
    return NameMapping.find(entries, column.id())
        .filter(entry -> !entry.fromPath())
        .map(entry -> first(nodes, node -> Names.same(node.name(), entry.sourceName())))
        .orElse(null);
  }

  static @Nullable List<NameMapping.Entry> entriesBelow(
      Column column, @Nullable List<NameMapping.Entry> entries) {
    return entries == null
        ? null
        : NameMapping.find(entries, column.id()).map(NameMapping.Entry::children).orElse(List.of());
  }

  /** {@code own} are the table's columns, and {@code stored} the same as they are published. */
  boolean fits(List<Column> own, List<Column> stored, ExternalFile footer) {
    boolean needsIds = mapping == null || !format.matchesByName();
    return footer.fields().stream().allMatch(node -> isReadable(node, needsIds))
        && fieldsFit(
            own, stored, footer.fields(), mapping == null ? null : mapping.entries(), true, !exact);
  }

  private boolean isReadable(FileField node, boolean needsIds) {
    return node.usual()
        && (node.id() != null || !needsIds)
        && node.children().stream().allMatch(child -> isReadable(child, needsIds));
  }

  private boolean fieldsFit(
      List<Column> own,
      List<Column> stored,
      List<FileField> nodes,
      @Nullable List<NameMapping.Entry> entries,
      boolean topLevel,
      boolean mayWiden) {
    List<FileField> unused = new ArrayList<>(nodes);
    for (int i = 0; i < own.size(); i++) {
      Column column = own.get(i);
      FileField node = seenByLake(column, nodes, entries);
      if (!Objects.equals(node, seenByReaders(format, stored.get(i), nodes))) {
        return false;
      }
      if (node == null) {
        // Delta has no defaults for old files. Iceberg 3 has, but its readers up to 1.11 skip such
        // a file in any filter on the column. Readers also disagree about a struct without a field.
        if (!topLevel
            || column.initialDefault() != null
            || (entries != null && NameMapping.find(entries, column.id()).isPresent())) {
          return false;
        }
      } else if ((format.matchesByName() && !node.name().equals(stored.get(i).name()))
          || !valuesFit(column, stored.get(i), node, entriesBelow(column, entries), mayWiden)) {
        return false;
      }
      unused.remove(node);
    }
    return unused.size() < nodes.size()
        && unused.stream()
            .map(FileField::type)
            .allMatch(type -> type != null && !type.contains(kind -> !format.tolerates(kind)));
  }

  private boolean valuesFit(
      Column own,
      Column stored,
      FileField node,
      @Nullable List<NameMapping.Entry> entries,
      boolean mayWiden) {
    Type found = node.type();
    if (found == null) {
      return false;
    }
    if (!stored.type().isNested()) {
      if (found.equals(stored.type())) {
        // An added file may be more precise than its column, which the lake then rounds.
        return mapping == null || found.equals(own.type()) || found.kind() == TypeKind.DECIMAL;
      }
      return mayWiden && format.widens(found, stored.type());
    }
    if (found.kind() != stored.type().kind()) {
      return false;
    }
    if (found.kind() == TypeKind.STRUCT) {
      return fieldsFit(
          own.children(), stored.children(), node.children(), entries, false, mayWiden);
    }
    boolean byName = format.matchesByName();
    for (int i = 0; i < own.children().size(); i++) {
      Column child = own.children().get(i);
      FileField inner = node.children().get(i);
      List<NameMapping.Entry> below = entriesBelow(child, entries);
      if (!(Objects.equals(inner.id(), child.id()) || (byName && mapping != null))
          || !valuesFit(child, stored.children().get(i), inner, below, mayWiden && !byName)) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable FileField first(List<FileField> nodes, Predicate<FileField> test) {
    return nodes.stream().filter(test).findFirst().orElse(null);
  }
}
