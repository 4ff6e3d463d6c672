package dev.pintail.bridge.internal.source;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.value.Widening;
import dev.pintail.transaction.TableEditor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Alters a table from the columns that its source had to those that it has now. */
record ColumnSync(TableEditor editor) {

  static void apply(TableEditor editor, List<SourceColumn> before, List<SourceColumn> after) {
    new ColumnSync(editor).siblings(List.of(), before, after);
    for (SourceColumn column : after) {
      if (!Objects.equals(column.comment(), editor.table().column(column.name()).comment())) {
        editor.commentColumn(column.name(), column.comment());
      }
    }
  }

  /**
   * Whether a file has values for a column that the change adds, which its mapping leaves out. That
   * is so if a column has moved, or has come back with a RESTORE.
   */
  static boolean uncovers(
      List<SourceColumn> before,
      List<SourceColumn> after,
      List<FileField> nodes,
      Set<String> constants) {
    Map<String, SourceColumn> kept = kept(before, after);
    for (SourceColumn column : after) {
      SourceColumn old = kept.get(column.key());
      Optional<FileField> node = column.findIn(nodes);
      if (old == null
          ? node.isPresent() || constants.contains(column.key())
          : node.isPresent() && uncoversInside(old, column, node.get())) {
        return true;
      }
    }
    return false;
  }

  private static boolean uncoversInside(SourceColumn before, SourceColumn after, FileField node) {
    List<SourceColumn> old = before.children();
    List<SourceColumn> next = after.children();
    return after.type().kind() == TypeKind.STRUCT
        ? uncovers(old, next, node.children(), Set.of())
        : IntStream.range(0, Math.min(node.children().size(), next.size()))
            .anyMatch(i -> uncoversInside(old.get(i), next.get(i), node.children().get(i)));
  }

  /** NOT NULL comes at the end of an import, as deleted rows and old versions may break it. */
  static ColumnSpec specOf(SourceColumn column) {
    String initial = column.initialDefault();
    column.children().forEach(ColumnSync::requireNoDefault);
    ColumnDefault value = initial == null ? null : ColumnDefault.literal(initial);
    return new ColumnSpec(column.name(), column.type(), true, initial, value);
  }

  private static void requireNoDefault(SourceColumn field) {
    if (field.initialDefault() != null) {
      throw ErrorCode.UNSUPPORTED.error(
          "The field \"%s\" came with its column and has a default, which is not supported in an"
              + " import.",
          field.name());
    }
    field.children().forEach(ColumnSync::requireNoDefault);
  }

  private void siblings(List<String> parent, List<SourceColumn> before, List<SourceColumn> after) {
    Map<String, SourceColumn> kept = kept(before, after);
    List<Runnable> last = new ArrayList<>();
    for (SourceColumn old : before) {
      Optional<SourceColumn> next =
          after.stream()
              .filter(column -> column.key().equals(old.key()) && kept.containsKey(old.key()))
              .findFirst();
      if (next.filter(column -> column.name().equals(old.name())).isEmpty()) {
        // Out of the way first, as another column may be taking its name.
        List<String> aside = child(parent, UUID.randomUUID().toString());
        editor.renameColumn(child(parent, old.name()), aside.get(parent.size()));
        last.add(
            next.<Runnable>map(column -> () -> editor.renameColumn(aside, column.name()))
                .orElse(() -> editor.dropColumn(aside)));
      }
    }
    for (SourceColumn column : after) {
      if (!kept.containsKey(column.key())) {
        editor.addColumn(parent, specOf(column));
      }
    }
    last.forEach(Runnable::run);
    for (SourceColumn column : after.subList(0, kept.size())) {
      SourceColumn old = requireNonNull(kept.get(column.key()));
      if (column.type().isNested()) {
        siblings(child(parent, column.name()), old.children(), column.children());
      } else if (!column.type().equals(old.type())) {
        editor.setType(child(parent, column.name()), column.type());
      }
    }
  }

  /**
   * By key, the earlier forms of the columns that stay. A lake adds columns only at the end, so
   * from the first that is new or has moved, all are added again.
   */
  private static Map<String, SourceColumn> kept(
      List<SourceColumn> before, List<SourceColumn> after) {
    Map<String, SourceColumn> kept = new HashMap<>();
    for (SourceColumn old : before) {
      if (kept.size() < after.size()
          && old.key().equals(after.get(kept.size()).key())
          && canBecome(old, after.get(kept.size()))) {
        kept.put(old.key(), old);
      }
    }
    return kept;
  }

  private static boolean canBecome(SourceColumn old, SourceColumn next) {
    TypeKind kind = old.type().kind();
    if (!kind.isNested()) {
      return Widening.isAllowed(old.type(), next.type());
    }
    return kind == next.type().kind()
        && (kind == TypeKind.STRUCT
            || IntStream.range(0, old.children().size())
                .allMatch(i -> canBecome(old.children().get(i), next.children().get(i))));
  }

  private static List<String> child(List<String> parent, String name) {
    return Stream.concat(parent.stream(), Stream.of(name)).toList();
  }
}
