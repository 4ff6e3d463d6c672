package dev.pintail.scan;

/** How many rows of a table were changed. A row that was updated counts only as that. */
public record RowTotals(long inserted, long updated, long deleted) {
  public static final RowTotals ZERO = new RowTotals(0, 0, 0);

  /** From the numbers of row versions that began and ended, and of rows that had both happen. */
  public static RowTotals ofVersions(long begun, long ended, long both) {
    return new RowTotals(begun - both, both, ended - both);
  }

  public boolean isZero() {
    return equals(ZERO);
  }
}
