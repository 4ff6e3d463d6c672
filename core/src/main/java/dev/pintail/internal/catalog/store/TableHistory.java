package dev.pintail.internal.catalog.store;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.model.Column;
import dev.pintail.model.PartitionId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Snapshot;
import dev.pintail.model.TableId;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The columns and partitioning that a table has had. Expiry keeps these while the table lives. */
public final class TableHistory {
  private final List<ColumnRow> columns;
  private final List<PartitionRow> partitions;
  private final NavigableSet<Long> changes = new TreeSet<>(Set.of(0L));

  private TableHistory(List<ColumnRow> columns, List<PartitionRow> partitions, List<Long> namings) {
    this.columns = columns;
    this.partitions = partitions;
    changes.addAll(namings);
    columns.forEach(row -> Collections.addAll(changes, row.begin(), row.end()));
    partitions.forEach(row -> changes.add(row.begin()));
  }

  public static TableHistory read(CatalogSession session, TableId tableId) {
    Supplier<List<ColumnRow>> columns =
        session.queryLater(
            ColumnRow.SELECT + "WHERE table_id = ?" + ColumnRow.ORDER, ColumnRow::read, tableId);
    Supplier<List<PartitionRow>> partitions =
        session.queryLater(PartitionRow.select("table_id = ?"), PartitionRow::read, tableId);
    List<Long> namings =
        session.query(
            "SELECT begin_snapshot FROM ducklake_table WHERE table_id = ?",
            row -> row.number(1),
            tableId);
    return new TableHistory(columns.get(), partitions.get(), namings);
  }

  /**
   * The snapshot since which the table's name, columns and partitioning had been as they were at
   * {@code snapshot}.
   */
  public long unchangedSince(long snapshot) {
    return requireNonNull(changes.floor(snapshot));
  }

  public List<Column> columnsAt(long snapshot) {
    return ColumnRow.assemble(
        columns.stream()
            .filter(row -> Snapshot.isVisible(row.begin(), row.end(), snapshot))
            .toList(),
        id -> null);
  }

  public PartitionSpec partitioningAt(long snapshot) {
    return PartitionRow.assemble(
        partitions.stream()
            .filter(row -> Snapshot.isVisible(row.begin(), row.end(), snapshot))
            .toList());
  }

  public PartitionSpec partitioning(PartitionId specId) {
    return PartitionRow.assemble(
        partitions.stream().filter(row -> row.specId().equals(specId)).toList());
  }

  /** Whether the column has always had one type. */
  public boolean keptItsType(long columnId) {
    Stream<ColumnRow> rows = columns.stream().filter(row -> row.id() == columnId);
    return rows.map(ColumnRow::typeName).distinct().count() <= 1;
  }

  long createdAt() {
    return columns.stream().mapToLong(ColumnRow::begin).min().orElse(0);
  }
}
