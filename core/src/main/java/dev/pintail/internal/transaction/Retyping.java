package dev.pintail.internal.transaction;

import dev.pintail.model.Column;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Widening;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps bounds true when a column's type is widened. */
public final class Retyping {
  private Retyping() {}

  /**
   * The same bound as text of the wider type; null if it has none, as when it would depend on a
   * time zone.
   */
  public static @Nullable String bound(@Nullable String text, Type from, Type to) {
    if (text == null || from.equals(to)) {
      return text;
    }
    if (from.kind().isZonedTimestamp() != to.kind().isZonedTimestamp()) {
      return null;
    }
    try {
      Object value = ValueText.parse(from, text);
      return ValueText.format(to, Widening.apply(from, to, value, ZoneOffset.UTC));
    } catch (LakeException e) {
      return null;
    }
  }

  /**
   * A file that will be committed with the altered table, and so must describe itself in the new
   * types.
   */
  public static NewFile carry(NewFile pending, Table before, Table after) {
    Map<Long, Type> oldTypes = Column.leafTypes(before.columns());
    Map<Long, ColumnStats> stats = new HashMap<>(pending.written().stats());
    DataFile file = pending.file();
    for (Map.Entry<Long, Type> leaf : Column.leafTypes(after.columns()).entrySet()) {
      Type from = oldTypes.get(leaf.getKey());
      Type to = leaf.getValue();
      if (from != null && !from.equals(to)) {

        stats.computeIfPresent(
            leaf.getKey(),
            (id, old) -> old.withBounds(bound(old.min(), from, to), bound(old.max(), from, to)));
        if (after.partitioning().keys().stream().anyMatch(key -> key.columnId() == leaf.getKey())) {
          // Its partition values were worked out from the old type.
          file = file.unpartitioned();
        }
      }
    }
    return new NewFile(
        pending.origin(), file, pending.written().withStats(stats), pending.columnIds());
  }
}
