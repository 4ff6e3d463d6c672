package dev.pintail.bridge.internal.view;

import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * What is proven about one column of a file. Null means unknown.
 *
 * @param min of the class that {@link Values} lists for the column's type
 */
public record ColumnBounds(
    Column column, @Nullable Long nullCount, @Nullable Object min, @Nullable Object max) {
  private static final int MAX_TEXT_LENGTH = 64;

  static ColumnBounds of(Column column, FileField node) {
    Type type = column.type();
    ColumnStats stats = node.stats();
    String min = stats.min();
    String max = stats.max();
    // Readers disagree about NaN, negative zero, and the order of UUIDs.
    boolean ordered =
        switch (type.kind()) {
          case INT8, INT16, INT32, INT64, DECIMAL, DATE, TIMESTAMP, TIMESTAMPTZ, VARCHAR -> true;
          default -> false;
        };
    if (!ordered
        || min == null
        || max == null
        || Math.max(min.length(), max.length()) > MAX_TEXT_LENGTH) {
      return new ColumnBounds(column, stats.nullCount(), null, null);
    }
    return new ColumnBounds(
        column, stats.nullCount(), ValueText.parse(type, min), ValueText.parse(type, max));
  }
}
