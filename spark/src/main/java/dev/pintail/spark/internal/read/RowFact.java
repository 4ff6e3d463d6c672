package dev.pintail.spark.internal.read;

import dev.pintail.model.Type;
import java.util.Arrays;
import java.util.List;

/** What a scan can tell about a row besides its values. */
public enum RowFact {
  ROW_ID("rowid", "The row's id, which an update keeps"),
  SNAPSHOT_ID("snapshot_id", "The snapshot that wrote the row"),
  FILENAME("filename", "The row's data file; NULL if it is inlined"),
  FILE_ROW_NUMBER("file_row_number", "The row's position in its data file"),
  CHANGE_TYPE("change_type", "insert, delete, update_preimage or update_postimage"),
  /** The id of the row's file or, for an inlined row, the complement of its snapshot. */
  SOURCE("_pintail_source", "Internal"),
  /** The position in the file or, for an inlined row, its id. */
  POSITION("_pintail_position", "Internal"),
  /** The row id, under a name that no column of a table hides. */
  KEPT_ID("_pintail_row_id", "Internal");

  private final String columnName;
  private final String description;

  RowFact(String columnName, String description) {
    this.columnName = columnName;
    this.description = description;
  }

  /** The hidden columns of every table. */
  public static List<RowFact> metadata() {
    return Arrays.stream(values()).filter(fact -> fact != CHANGE_TYPE).toList();
  }

  public String columnName() {
    return columnName;
  }

  public String description() {
    return description;
  }

  public Type type() {
    return this == FILENAME || this == CHANGE_TYPE ? Type.VARCHAR : Type.INT64;
  }

  public boolean isNullable() {
    return this != SOURCE && this != POSITION;
  }
}
