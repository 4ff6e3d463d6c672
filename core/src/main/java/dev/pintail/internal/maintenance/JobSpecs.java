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

  public static WriteSpec of(
      Transaction transaction,
      Table table,
      String directory,
      List<Column> columns,
      List<Column> internalColumns,
      PartitionSpec partitioning,
      boolean singleFile) {
    // Rows that have since been deleted need not meet today's NOT NULL.
    List<Column> nullable = columns.stream().map(column -> column.withNullable(true)).toList();
    return new WriteSpec(
        table.name(),
        directory,
        nullable,
        internalColumns,
        partitioning,
        sortKeys(table, columns),
        transaction.options().fileOptions(table),
        singleFile,
        LayoutEditor.of(transaction, table).namer());
  }

  /**
   * Today's sort keys in the names of an older version. A key that cannot be worked out from those
   * columns is left out.
   */
  private static List<SortKey> sortKeys(Table table, List<Column> columns) {
    List<SortKey> keys = new ArrayList<>();
    for (SortKey key : table.sortKeys()) {
      List<Column> used =
          table.columns().stream().filter(column -> key.uses(column.name())).toList();
      if (used.stream()
          .allMatch(
              column ->
                  Column.indexOf(columns, column.id()) >= 0
                      && (!column.type().isNested()
                          || older(columns, column).type().equals(column.type())))) {
        // By way of names that no column has, in case two columns have swapped theirs.
        SortKey renamed = key;
        for (Column column : used) {
          renamed = renamed.renaming(column.name(), "\0" + column.id());
        }
        for (Column column : used) {
          renamed = renamed.renaming("\0" + column.id(), older(columns, column).name());
        }
        keys.add(renamed);
      }
    }
    return keys;
  }

  private static Column older(List<Column> columns, Column column) {
    return columns.get(Column.indexOf(columns, column.id()));
  }
}
