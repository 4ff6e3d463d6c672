package dev.pintail.internal.catalog.store;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A row of {@code ducklake_column}: one column or field over a span of snapshots. */
record ColumnRow(
    TableId tableId,
    long id,
    long begin,
    long end,
    @Nullable Long parent,
    String name,
    String typeName,
    boolean nullable,
    @Nullable String initialDefault,
    @Nullable ColumnDefault defaultValue) {
  static final String SELECT =
      """
      SELECT table_id, column_id, begin_snapshot, end_snapshot, parent_column, column_name, column_type,
        nulls_allowed, initial_default, default_value, default_value_type
      FROM ducklake_column
      """;
  static final String ORDER = " ORDER BY column_order, begin_snapshot";

  private static final String NO_DEFAULT = "NULL";

  static ColumnRow read(Row row) throws SQLException {
    String text = row.optionalText(10);
    ColumnDefault defaultValue =
        text == null || text.equals(NO_DEFAULT)
            ? null
            : new ColumnDefault(text, row.text(11).equals("expression"));
    return new ColumnRow(
        row.tableId(1),
        row.number(2),
        row.number(3),
        row.end(4),
        row.optionalNumber(5),
        row.text(6),
        row.text(7),
        row.flag(8),
        row.optionalText(9),
        defaultValue);
  }

  /** The rows that describe these columns, with no span yet. */
  static List<ColumnRow> of(TableId tableId, List<Column> columns, @Nullable Long parent) {
    List<ColumnRow> rows = new ArrayList<>();
    for (Column column : columns) {
      rows.add(
          new ColumnRow(
              tableId,
              column.id(),
              0,
              0,
              parent,
              column.name(),
              column.type().formatName(),
              column.nullable(),
              column.initialDefault(),
              column.defaultValue()));
      rows.addAll(of(tableId, column.children(), column.id()));
    }
    return rows;
  }

  void insert(Writes writes, long from, long until) {
    boolean nested = List.of("struct", "list", "map").contains(typeName);
    String defaultType =
        defaultValue != null && defaultValue.isExpression()
            ? "expression"
            : nested ? "" : "literal";
    writes.insert(
        CatalogTable.COLUMN,
        id,
        from,
        Writes.end(until),
        tableId,
        id,
        name,
        typeName,
        initialDefault,
        defaultValue == null ? NO_DEFAULT : defaultValue.text(),
        nullable,
        parent,
        defaultType,
        "duckdb");
  }

  /**
   * Builds one table's columns from the rows that are visible together.
   *
   * @throws LakeException whose message names a type that is not supported
   */
  static List<Column> assemble(List<ColumnRow> rows, LongFunction<@Nullable String> comments) {
    Map<Optional<Long>, Map<Long, ColumnRow>> byParent = new HashMap<>();
    rows.forEach(
        row ->
            byParent
                .computeIfAbsent(Optional.ofNullable(row.parent), unused -> new LinkedHashMap<>())
                .put(row.id, row));
    return childrenOf(Optional.empty(), byParent, comments);
  }

  private static List<Column> childrenOf(
      Optional<Long> parent,
      Map<Optional<Long>, Map<Long, ColumnRow>> byParent,
      LongFunction<@Nullable String> comments) {
    List<Column> columns = new ArrayList<>();
    // Removing them also ends any cycle in a damaged catalog.
    for (ColumnRow row :
        requireNonNullElse(byParent.remove(parent), Map.<Long, ColumnRow>of()).values()) {
      List<Column> children = childrenOf(Optional.of(row.id), byParent, comments);
      List<Field> fields =
          children.stream().map(child -> new Field(child.name(), child.type())).toList();
      Type type = Type.fromFormatName(row.typeName, fields).orElse(null);
      if (type == null) {
        throw ErrorCode.UNSUPPORTED.error("the type %s in column \"%s\"", row.typeName, row.name);
      }
      columns.add(
          new Column(
              row.id,
              row.name,
              type,
              children,
              row.nullable,
              row.initialDefault,
              row.defaultValue,
              comments.apply(row.id)));
    }
    return columns;
  }
}
