package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.TableId;
import dev.pintail.model.value.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the traces of a small delete and a compaction that DuckDB let both commit. */
final class LostDeletes {
  /**
   * The file was gone although the snapshot before the delete, which must have seen it, is kept.
   */
  private static final String FROM_REPLACED_FILES =
      """
      SELECT d.begin_snapshot, count(*) FROM %s d
      LEFT JOIN ducklake_data_file f ON f.data_file_id = d.file_id
      WHERE f.end_snapshot < d.begin_snapshot OR (f.data_file_id IS NULL
        AND EXISTS (SELECT 1 FROM ducklake_snapshot s WHERE s.snapshot_id = d.begin_snapshot - 1))
      GROUP BY d.begin_snapshot
      """;

  /**
   * A rewrite's files must not have more rows than were alive in those that it ended, apart from
   * the deletes that it has carried over.
   */
  private static final String REVIVED_BY_REWRITES =
      """
      WITH moves(snapshot_id, balance) AS (
        SELECT begin_snapshot, record_count FROM ducklake_data_file WHERE table_id = %2$s AND partial_max IS NULL
        UNION ALL SELECT end_snapshot, -record_count FROM ducklake_data_file WHERE table_id = %2$s
        UNION ALL SELECT end_snapshot, delete_count FROM ducklake_delete_file WHERE table_id = %2$s
        UNION ALL SELECT f.begin_snapshot, -d.delete_count FROM ducklake_delete_file d
          JOIN ducklake_data_file f ON f.data_file_id = d.data_file_id AND f.begin_snapshot = d.begin_snapshot
          WHERE d.table_id = %2$s
        UNION ALL SELECT f.end_snapshot, 1 FROM %1$s d JOIN ducklake_data_file f ON f.data_file_id = d.file_id
          WHERE d.begin_snapshot < f.end_snapshot)
      SELECT m.snapshot_id, CAST(sum(m.balance) AS BIGINT), c.changes_made FROM moves m
      JOIN ducklake_snapshot_changes c ON c.snapshot_id = m.snapshot_id
      JOIN ducklake_snapshot s ON s.snapshot_id = m.snapshot_id - 1
      GROUP BY m.snapshot_id, c.changes_made HAVING sum(m.balance) > 0
      """;

  private LostDeletes() {}

  static List<Invariants.Violation> find(CatalogSession session, Set<String> catalogTables) {
    List<Invariants.Violation> found = new ArrayList<>();
    for (TableId id : TableStatsStore.recordCounts(session).keySet()) {
      String deletions = InlinedDeletionStore.tableName(id);
      if (!catalogTables.contains(deletions)) {
        continue;
      }
      found.addAll(
          session.query(
              FROM_REPLACED_FILES.formatted(deletions),
              row ->
                  new Invariants.Violation(
                      id,
                      "The delete or update of %s in snapshot %s was lost, as another commit replaced the file meanwhile."
                          .formatted(Counts.of(row.number(2), "row"), row.number(1)))));
      session.query(
          REVIVED_BY_REWRITES.formatted(deletions, id),
          row ->
              ChangeSummary.parse(row.optionalText(3)).has(ChangeKind.REWRITE_DELETE, id)
                  && found.add(
                      new Invariants.Violation(
                          id,
                          "Deleted rows have come back with the rewrite in snapshot %s: %s."
                              .formatted(row.number(1), Counts.of(row.number(2), "row")))));
    }
    return found;
  }
}
