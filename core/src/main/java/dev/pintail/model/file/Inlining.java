package dev.pintail.model.file;

import dev.pintail.model.CatalogKind;
import dev.pintail.model.FileId;
import dev.pintail.model.Interval;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueSizes;
import dev.pintail.model.value.ValueText;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a statement's changes to a table stay in the catalog, and which go to files.
 *
 * @param limit the most rows, and the most deletes from one file
 * @param holdsColumns whether the catalog can hold rows of the table's columns
 * @param sorted whether rows are put in the table's order even when they are inlined
 */
public record Inlining(long limit, boolean holdsColumns, boolean sorted, Nested nested)
    implements Serializable {
  /** Larger rows go to files, as every reader of the table fetches all of its inlined rows. */
  private static final int MAX_ROW_BYTES = 32 << 10;

  private static final long FILE_OVERHEAD_BYTES = 1 << 20;

  /** How a catalog stores lists, structs and maps. */
  public enum Nested {
    NATIVELY,
    AS_TEXT,
    AS_ASCII;

    public static Nested in(CatalogKind catalog, boolean holdsUnicode) {
      return catalog == CatalogKind.DUCKDB ? NATIVELY : holdsUnicode ? AS_TEXT : AS_ASCII;
    }

    /** Whether every program would read the row's values back from the catalog. */
    public boolean keeps(List<?> row) {
      if (this != NATIVELY) {
        for (Object value : row) {
          if (!survivesAsText(value, 0)) {
            return false;
          }
        }
      }
      return true;
    }

    /**
     * PostgreSQL's text cannot hold NUL, and DuckDB 1.5 cannot parse huge intervals, or brackets in
     * deeply nested strings.
     */
    private boolean survivesAsText(@Nullable Object value, int depth) {
      if (value instanceof Map<?, ?> entries) {
        return Stream.concat(entries.keySet().stream(), entries.values().stream())
            .allMatch(part -> survivesAsText(part, depth + 1));
      }
      if (value instanceof List<?> elements) {
        return elements.stream().allMatch(element -> survivesAsText(element, depth + 1));
      }
      if (value instanceof Interval interval) {
        return Math.abs((double) interval.micros()) < 3.6e18;
      }
      if (depth == 0) {
        return true;
      }
      Object shown = value instanceof byte[] bytes ? ValueText.format(Type.BLOB, bytes) : value;
      IntPredicate isLost =
          c -> c == 0 || (this == AS_ASCII && c >= 0x80) || (depth > 1 && "[]{}()".indexOf(c) >= 0);
      return !(shown instanceof String text) || text.chars().noneMatch(isLost);
    }
  }

  /** Whether these rows, which are all that a statement inserts or all that it updates, stay. */
  public boolean takes(List<List<@Nullable Object>> rows) {
    for (List<@Nullable Object> row : rows) {
      if (!takesRow(row)) {
        return false;
      }
    }
    return mayTake(rows.size());
  }

  /** False if no statement with this row is inlined. */
  public boolean takesRow(List<@Nullable Object> row) {
    return ValueSizes.of(row) <= MAX_ROW_BYTES && nested.keeps(row);
  }

  /** False if no statement with so many rows is inlined. */
  public boolean mayTake(long rows) {
    return rows <= (holdsColumns ? limit : 0);
  }

  /** The same for rows that fill so many bytes of Parquet, which then need not be read back. */
  public boolean mayTake(long rows, long fileBytes) {
    return mayTake(rows) && fileBytes <= FILE_OVERHEAD_BYTES + rows * MAX_ROW_BYTES;
  }

  /** Whether a statement's deletes from one file stay. */
  public boolean takesDeletes(FileId file, long count) {
    return file.isCommitted() && count <= limit;
  }
}
