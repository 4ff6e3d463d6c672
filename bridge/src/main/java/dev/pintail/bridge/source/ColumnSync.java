package dev.pintail.bridge.source;

import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.TypeKind;
import dev.pintail.model.Widening;
import dev.pintail.transaction.TableEditor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Alters a table from the columns that its source had to those that it has now. */
final class ColumnSync {
  private final TableEditor editor;
  private boolean added;

  private ColumnSync(TableEditor editor) {
    this.editor = editor;
  }

  /** Returns whether any column or field is new. */
  static boolean apply(TableEditor editor, List<SourceColumn> before, List<SourceColumn> after) {
    ColumnSync sync = new ColumnSync(editor);
    sync.siblings(List.of(), before, after);
    for (SourceColumn column : after) {
      if (!Objects.equals(column.comment(), editor.table().column(column.name()).comment())) {
        editor.commentColumn(column.name(), column.comment());
      }
    }
    return sync.added;
  }

  /** NOT NULL comes at the end of an import, as deleted rows and old versions may break it. */
  static ColumnSpec specOf(SourceColumn column) {
    String initial = column.initialDefault();
    column.children().forEach(ColumnSync::requireNoDefault);
    return new ColumnSpec(
        column.name(),
        column.type(),
        true,
        initial,
        initial == null ? null : ColumnDefault.literal(initial));
  }

  private static void requireNoDefault(SourceColumn field) {
    if (field.initialDefault() != null) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "The field \"%s\" came with its column and has a default, which is not supported in an import."
              .formatted(field.name()));
    }
    field.children().forEach(ColumnSync::requireNoDefault);
  }

  private void siblings(List<String> parent, List<SourceColumn> before, List<SourceColumn> after) {
    Map<SourceColumn, SourceColumn> kept = new LinkedHashMap<>();
    List<Runnable> last = new ArrayList<>();
    for (SourceColumn old : before) {
      Optional<SourceColumn> next =
          after.stream()
              .filter(column -> column.key().equals(old.key()) && canBecome(old, column))
              .findFirst();
      next.ifPresent(column -> kept.put(column, old));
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
      if (!kept.containsKey(column)) {
        editor.addColumn(parent, specOf(column));
        added = true;
      }
    }
    last.forEach(Runnable::run);
    kept.forEach(
        (column, old) -> {
          if (column.type().isNested()) {
            siblings(child(parent, column.name()), old.children(), column.children());
          } else if (!column.type().equals(old.type())) {
            editor.setType(child(parent, column.name()), column.type());
          }
        });
  }

  static boolean canBecome(SourceColumn old, SourceColumn next) {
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
