package dev.pintail.engine.query;

import dev.pintail.model.file.InternalColumns;
import dev.pintail.scan.ScanPlan;
import java.util.List;
import java.util.function.ToLongBiFunction;

/** How the query that finds a statement's changes reads the table that is changed. */
public interface Target {
  /** What a scan of the table must give besides its columns. */
  List<Output> IDENTITY =
      List.of(
          Output.of(VirtualColumn.SOURCE),
          Output.of(VirtualColumn.POSITION),
          Output.of(VirtualColumn.ROW_ID).as(Output.nameFor(InternalColumns.ROW_ID)));

  /** The table as an item of FROM. */
  String reference();

  /** The SQL that qualifies its columns. */
  String alias();

  /**
   * Makes the query ready for DuckDB, and hands it to {@code change} with the plan by which it
   * reads the table.
   */
  long run(String query, ToLongBiFunction<ScanPlan, String> change);
}
