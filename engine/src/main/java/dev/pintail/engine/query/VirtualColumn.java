package dev.pintail.engine.query;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.List;

/** What a scan can tell about a row besides its values. */
public enum VirtualColumn {
  ROW_ID("rowid", TypeKind.INT64),
  SNAPSHOT_ID("snapshot_id", TypeKind.INT64),
  FILENAME("filename", TypeKind.VARCHAR),
  FILE_ROW_NUMBER("file_row_number", TypeKind.INT64),
  FILE_INDEX("file_index", TypeKind.UINT64),
  /** The index of the row's file in the plan, or -1 for an inlined row. */
  SOURCE(Scope.PREFIX + "source", TypeKind.INT64),
  /** The position in the file, or the index among the plan's inlined rows. */
  POSITION(Scope.PREFIX + "position", TypeKind.INT64);

  /** Those that users can select by name. */
  public static final List<VirtualColumn> VISIBLE =
      List.of(ROW_ID, SNAPSHOT_ID, FILENAME, FILE_ROW_NUMBER, FILE_INDEX);

  private final String columnName;
  private final TypeKind kind;

  VirtualColumn(String columnName, TypeKind kind) {
    this.columnName = columnName;
    this.kind = kind;
  }

  public String columnName() {
    return columnName;
  }

  public Type type() {
    return Type.of(kind);
  }
}
