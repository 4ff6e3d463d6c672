package dev.pintail.model.file;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Type;
import java.util.List;

/** The columns that the format keeps beside a table's own, in files and in inlined tables. */
public final class InternalColumns {
  public static final Column ROW_ID = column(2147483540, "_ducklake_internal_row_id", Type.INT64);
  public static final Column SNAPSHOT_ID =
      column(2147483539, "_ducklake_internal_snapshot_id", Type.INT64);
  public static final Column DELETED_FILE_PATH = column(2147483646, "file_path", Type.VARCHAR);
  public static final Column DELETED_POSITION = column(2147483645, "pos", Type.INT64);

  /** Rows are numbered from here until their transaction commits and gives them their real ids. */
  public static final long FIRST_PROVISIONAL_ROW_ID = 1_000_000_000_000_000_000L;

  private InternalColumns() {}

  /** The columns of a delete file, in their order. */
  public static List<Column> ofDeleteFile(boolean stamped) {
    return stamped
        ? List.of(DELETED_FILE_PATH, DELETED_POSITION, SNAPSHOT_ID)
        : List.of(DELETED_FILE_PATH, DELETED_POSITION);
  }

  private static Column column(long id, String name, Type type) {
    return Column.create(ColumnSpec.of(name, type), () -> id);
  }
}
