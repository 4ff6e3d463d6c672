package dev.pintail.scan;

import java.util.Map;

/** An engine, as counting a table's changes needs it. Both counts are by snapshot id. */
public interface ChangeCounter {
  Map<Long, Long> countRows(ScanPlan inserted);

  /** The rows whose ids are on both sides in one snapshot. */
  Map<Long, Long> countUpdates(ScanPlan inserted, ScanPlan deleted);

  DeleteFileCodec deleteFiles();
}
