package dev.pintail.engine.duckdb;

import dev.pintail.model.Type;
import java.util.List;

/** What a scan can tell about a row besides its values. */
public enum VirtualColumn {
  ROW_ID("rowid", Type.INT64),
  SNAPSHOT_ID("snapshot_id", Type.INT64),
  FILENAME("filename", Type.VARCHAR),
  FILE_ROW_NUMBER("file_row_number", Type.INT64),
  FILE_INDEX("file_index", Type.UINT64),
  /** The index of the row's file in the plan, or -1 for an inlined row. */
  SOURCE(Scope.PREFIX + "source", Type.INT64),
  /** The position in the file, or the index among the plan's inlined rows. */
  POSITION(Scope.PREFIX + "position", Type.INT64);

  /** Those that users can select by name. */
  public static final List<VirtualColumn> VISIBLE =
      List.of(ROW_ID, SNAPSHOT_ID, FILENAME, FILE_ROW_NUMBER, FILE_INDEX);

  private final String columnName;
  private final Type type;

  VirtualColumn(String columnName, Type type) {
    this.columnName = columnName;
    this.type = type;
  }

  public String columnName() {
    return columnName;
  }

  public Type type() {
    return type;
  }
}
