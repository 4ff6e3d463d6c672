package dev.pintail.model.file;

import dev.pintail.model.Snapshot;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a row that is kept in the catalog.
 *
 * @param source the name of the inlined table that holds it
 */
public record InlinedRow(
    String source, long rowId, long begin, long end, List<@Nullable Object> values)
    implements Serializable {
  /** The source of rows that are not committed yet. */
  public static final String UNCOMMITTED = "__ducklake_inlined_transaction_local_data";

  /** What tells one version of a row from every other. */
  public record Key(long rowId, long begin) implements Serializable {}

  public Key key() {
    return new Key(rowId, begin);
  }

  public boolean isVisibleAt(long snapshot) {
    return Snapshot.isVisible(begin, end, snapshot);
  }

  public InlinedRow endedAt(long snapshot) {
    return new InlinedRow(source, rowId, begin, snapshot, values);
  }

  public InlinedRow withValues(List<@Nullable Object> newValues) {
    return new InlinedRow(source, rowId, begin, end, newValues);
  }
}
