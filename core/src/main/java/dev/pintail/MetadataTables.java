package dev.pintail;

import static java.util.stream.Collectors.groupingBy;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.InlinedStore;
import dev.pintail.internal.catalog.store.TableStatsStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.Settings;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The {@code ducklake_*} tables of a lake's catalog, for inspection and repair. They have the same
 * types on every database.
 */
public final class MetadataTables {
  private final Catalog catalog;

  MetadataTables(Catalog catalog) {
    this.catalog = catalog;
  }

  public List<String> names() {
    return catalog.read(
        session ->
            session.tableNames().stream()
                .filter(name -> name.startsWith("ducklake_"))
                .filter(InlinedStore.retired(session).negate())
                .sorted()
                .toList());
  }

  public List<Field> columns(String name) {
    return catalog.read(
        session ->
            inlinedTable(session, name)
                .map(this::inlinedFields)
                .orElseGet(() -> CatalogTable.storedColumns(session, name, catalog.version())));
  }

  public RowSet read(String name) {
    return catalog.read(
        session ->
            inlinedTable(session, name)
                .map(table -> readInlined(session, table))
                .orElseGet(() -> readPlain(session, name)));
  }

  /** How many rows each table has ever been given, by table id: an upper bound on its size. */
  public Map<TableId, Long> insertedRowCounts() {
    return catalog.read(TableStatsStore::recordCounts);
  }

  /**
   * Commits the difference between what was read and what should be there. Rows are matched by
   * value. Nothing checks that the lake stays valid.
   */
  public void replace(String name, RowSet before, RowSet after) {
    if (InlinedStore.ownerOf(name).isPresent()) {
      throw ErrorCode.UNSUPPORTED.error(
          "Changing an inlined table directly is not supported. Change the lake's table instead.");
    }
    Map<List<@Nullable Object>, Long> oldCounts = counts(before);
    Map<List<@Nullable Object>, Long> newCounts = counts(after);
    Writes writes = new Writes();
    oldCounts.forEach(
        (row, count) -> {
          if (!count.equals(newCounts.get(row))) {
            delete(writes, name, before.fields(), row);
          }
        });
    Writes.Target target =
        new Writes.Target(
            Names.quote(name), "(" + Writes.placeholders(after.fields().size()) + ")");
    after.rows().stream()
        .filter(row -> !Objects.equals(oldCounts.get(row), newCounts.get(row)))
        .forEach(row -> writes.insert(target, row));
    catalog.change(Settings.DEFAULT.withRetries(0, Duration.ZERO, 1), writes::applyTo);
    catalog.forget();
  }

  private void delete(Writes writes, String table, List<Field> fields, List<@Nullable Object> row) {
    StringJoiner condition = new StringJoiner(" AND ");
    List<Object> parameters = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Object value = row.get(i);
      // SQLite holds a time as text in its writer's zone, and the other columns identify the row.
      if (!(value instanceof Instant)) {
        condition.add(Names.quote(fields.get(i).name()) + (value == null ? " IS NULL" : " = ?"));
        Optional.ofNullable(value).ifPresent(parameters::add);
      }
    }
    writes.execute(
        "DELETE FROM " + Names.quote(table) + " WHERE " + condition, parameters.toArray());
  }

  private static Map<List<@Nullable Object>, Long> counts(RowSet table) {
    return table.rows().stream()
        .collect(groupingBy(row -> row, LinkedHashMap::new, Collectors.counting()));
  }

  private Optional<InlinedTable> inlinedTable(CatalogSession session, String name) {
    return InlinedStore.ownerOf(name).stream()
        .flatMap(tableId -> catalog.inlined().registered(session, tableId).stream())
        .filter(table -> table.name().equals(name))
        .findFirst();
  }

  private List<Field> inlinedFields(InlinedTable table) {
    List<Field> fields = new ArrayList<>();
    for (String name : catalog.version().inlinedSystemColumns()) {
      fields.add(new Field(name, Type.INT64));
    }
    table.columns().forEach(column -> fields.add(new Field(column.name(), column.type())));
    return List.copyOf(fields);
  }

  private RowSet readInlined(CatalogSession session, InlinedTable table) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (InlinedRow row : catalog.inlined().rows(session, table)) {
      List<@Nullable Object> values =
          new ArrayList<>(RowSet.row(row.rowId(), row.begin(), Writes.end(row.end())));
      values.addAll(row.values());
      rows.add(values);
    }
    return new RowSet(inlinedFields(table), rows);
  }

  private RowSet readPlain(CatalogSession session, String name) {
    List<Field> fields = CatalogTable.storedColumns(session, name, catalog.version());
    StringJoiner list = new StringJoiner(", ");
    fields.forEach(field -> list.add("CAST(" + Names.quote(field.name()) + " AS VARCHAR)"));
    return new RowSet(
        fields,
        session.query(
            "SELECT " + list + " FROM " + Names.quote(name),
            row -> {
              List<@Nullable Object> values = new ArrayList<>();
              for (Field field : fields) {
                values.add(Dialect.decodeText(field.type(), row.optionalText(values.size() + 1)));
              }
              return values;
            }));
  }
}
