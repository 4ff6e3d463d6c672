package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.PartitionId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.TableId;
import dev.pintail.model.Transform;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One key of a partition spec. A spec without keys has one row, with no column. */
record PartitionRow(
    TableId tableId,
    PartitionId specId,
    long begin,
    long end,
    @Nullable Long columnId,
    String transform) {
  static String select(String condition) {
    return """
    SELECT i.table_id, i.partition_id, i.begin_snapshot, i.end_snapshot, c.column_id, c.transform
    FROM (SELECT * FROM ducklake_partition_info WHERE %s) i
    LEFT JOIN ducklake_partition_column c ON c.partition_id = i.partition_id AND c.table_id = i.table_id
    ORDER BY i.partition_id, c.partition_key_index
    """
        .formatted(condition);
  }

  static PartitionRow read(Row row) throws SQLException {
    return new PartitionRow(
        row.tableId(1),
        new PartitionId(row.number(2)),
        row.number(3),
        row.end(4),
        row.optionalNumber(5),
        row.text(6));
  }

  /**
   * The newest spec among these rows.
   *
   * @throws LakeException whose message names a transform that is not supported
   */
  static PartitionSpec assemble(List<PartitionRow> rows) {
    if (rows.isEmpty()) {
      return PartitionSpec.NONE;
    }
    PartitionId id = rows.get(rows.size() - 1).specId;
    List<PartitionSpec.Key> keys = new ArrayList<>();
    for (PartitionRow row : rows) {
      if (row.specId.equals(id) && row.columnId != null) {
        Optional<Transform> transform = Transform.fromFormatName(row.transform);
        if (transform.isEmpty()) {
          throw ErrorCode.UNSUPPORTED.error("the partition transform " + row.transform);
        }
        keys.add(new PartitionSpec.Key(row.columnId, transform.get()));
      }
    }
    return new PartitionSpec(id, keys);
  }
}
