package dev.pintail.scan;

import dev.pintail.model.Definitions;
import dev.pintail.model.Filter;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.file.TableLayout;
import dev.pintail.storage.Storage;

/** A lake as it is at one snapshot, or as one transaction sees it. */
public interface LakeReader {
  Snapshot snapshot();

  Definitions definitions();

  Storage storage();

  /** Where the rows of a table of {@link #definitions} are. */
  TableLayout layout(Table table);

  /** Plans a scan of a table of {@link #definitions}. */
  ScanPlan plan(Table table, Filter filter);

  default Table table(TableName name) {
    return definitions().table(name).requireSupported();
  }
}
