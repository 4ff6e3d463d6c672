package dev.pintail.internal.maintenance;

import dev.pintail.model.Column;
import dev.pintail.model.file.InternalColumns;
import java.util.List;

/** How maintenance writes its files. */
public final class JobSpecs {
  public static final List<Column> WITH_HISTORY =
      List.of(InternalColumns.ROW_ID, InternalColumns.SNAPSHOT_ID);

  private JobSpecs() {}
}
