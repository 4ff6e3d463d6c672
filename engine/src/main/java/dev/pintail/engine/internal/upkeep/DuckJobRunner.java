package dev.pintail.engine.internal.upkeep;

import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.internal.write.StagedFiles;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.Column;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.file.WrittenFile;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs maintenance jobs one after another, each on all of DuckDB's threads.
 *
 * @param bindExpression prepares a stored sort expression for DuckDB
 */
public record DuckJobRunner(
    DuckConnection connection, Storage storage, UnaryOperator<String> bindExpression)
    implements JobRunner {
  @Override
  public List<List<WrittenFile>> run(List<Job> jobs) {
    List<List<WrittenFile>> results = new ArrayList<>();
    try {
      jobs.forEach(job -> results.add(connection.settings().withDefaults(() -> run(job))));
      return results;
    } catch (RuntimeException e) {
      StagedFiles.discard(
          storage,
          results.stream().flatMap(List::stream).map(file -> file.stored().path()).toList(),
          e);
      throw e;
    }
  }

  private List<WrittenFile> run(Job job) {
    job.requireIntactSource(storage);
    List<Output> outputs = new ArrayList<>();
    job.target()
        .columns()
        .forEach(column -> outputs.add(Output.of(column).as(Output.nameFor(column))));
    job.target()
        .internalColumns()
        .forEach(
            column ->
                outputs.add(
                    Output.of(
                            column.equals(InternalColumns.ROW_ID)
                                ? VirtualColumn.ROW_ID
                                : VirtualColumn.SNAPSHOT_ID)
                        .as(Output.nameFor(column))));
    try (Scope scope = connection.scope();
        StagedFiles staged =
            StagedFiles.write(
                scope,
                storage,
                job.target(),
                ScanQuery.of(scope, storage, job.source(), outputs),
                bindExpression)) {
      return staged.publish();
    }
  }

  @Override
  public List<InlinedRow.Key> rowKeys(StoredFile file) {
    FileTask task = new FileTask(DataFile.alone(file, 0), null, List.of(), Deletions.NONE);
    List<Output> outputs =
        Stream.of(VirtualColumn.ROW_ID, VirtualColumn.SNAPSHOT_ID, VirtualColumn.POSITION)
            .map(Output::of)
            .toList();
    try (Scope scope = connection.scope()) {
      String query =
          ScanQuery.of(
              scope,
              storage,
              new ScanPlan(List.of(), RowSelection.liveAt(0), List.of(task), List.of()),
              outputs);
      return connection.query(
          query + " ORDER BY 3 ASC", row -> new InlinedRow.Key(row.getLong(1), row.getLong(2)));
    }
  }

  @Override
  public boolean keepsImpliedRowIds(List<StoredFile> files) {
    try (Scope scope = connection.scope()) {
      return "true"
          .equals(
              connection.text(
                  "SELECT current_setting('preserve_insertion_order') AND NOT EXISTS (FROM parquet_schema(%s) WHERE field_id = %s)"
                      .formatted(
                          new LocalFiles(scope, storage, files).fetchFooters().sql(),
                          InternalColumns.ROW_ID.id())));
    }
  }

  @Override
  public DeleteFileCodec deleteFiles() {
    return new ParquetDeleteFiles(connection.database, storage);
  }

  /** Whether a column is NULL in any row of a plan. */
  public boolean holdsNull(ScanPlan plan, Column column) {
    try (Scope scope = connection.scope()) {
      return connection.text(
              "SELECT 1 FROM (%s) WHERE v IS NULL LIMIT 1"
                  .formatted(
                      ScanQuery.of(scope, storage, plan, List.of(Output.of(column).as("v")))))
          != null;
    }
  }
}
