package dev.pintail.engine.internal.upkeep;

import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.scan.ChangeCounter;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts changes from row ids and snapshot ids alone. */
public record DuckChangeCounter(DuckConnection connection, Storage storage)
    implements ChangeCounter {
  private static final List<Output> KEYS =
      List.of(Output.of(VirtualColumn.SNAPSHOT_ID), Output.of(VirtualColumn.ROW_ID));

  @Override
  public Map<Long, Long> countRows(ScanPlan inserted) {
    try (Scope scope = connection.scope()) {
      return bySnapshot(ScanQuery.of(scope, storage, inserted, KEYS.subList(0, 1)));
    }
  }

  @Override
  public Map<Long, Long> countUpdates(ScanPlan inserted, ScanPlan deleted) {
    try (Scope scope = connection.scope()) {
      return bySnapshot(
          "FROM (%s) SEMI JOIN (%s) USING (snapshot_id, rowid)"
              .formatted(
                  ScanQuery.of(scope, storage, inserted, KEYS),
                  ScanQuery.of(scope, storage, deleted, KEYS)));
    }
  }

  @Override
  public DeleteFileCodec deleteFiles() {
    return new ParquetDeleteFiles(connection.database, storage);
  }

  private Map<Long, Long> bySnapshot(String rows) {
    Map<Long, Long> counts = new HashMap<>();
    connection.forEachRow(
        "SELECT snapshot_id, count(*) FROM (%s) GROUP BY snapshot_id".formatted(rows),
        row -> counts.put(row.getLong(1), row.getLong(2)));
    return counts;
  }
}
