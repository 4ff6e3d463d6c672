package dev.pintail.internal.maintenance;

import dev.pintail.internal.transaction.LayoutEditor;
import dev.pintail.model.Column;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.SortKey;
import dev.pintail.model.Table;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.WriteSpec;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;

/** How maintenance writes its files. */
public final class JobSpecs {
  public static final List<Column> WITH_HISTORY =
      List.of(InternalColumns.ROW_ID, InternalColumns.SNAPSHOT_ID);

  private JobSpecs() {}

  }
