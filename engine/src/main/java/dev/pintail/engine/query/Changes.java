package dev.pintail.engine.query;

import static dev.pintail.engine.internal.upkeep.RowComparison.named;

import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.internal.upkeep.RowComparison;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.Difference;
import dev.pintail.scan.FeedCursor;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table's change feed, or the difference between two of its versions, as a query over sources.
 * Each row has its {@code rowid}, its {@code change_type} and the table's columns.
 */
public final class Changes {
  private static final String SNAPSHOT = Scope.PREFIX + "snapshot";

  private final List<Field> fields = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final List<ScanSource> sources;
  private final Function<List<String>, String> query;

  /**
   * {@code rows} gives both sides, in which an update is two rows with the same key.
   *
   * @param hasUpdates false if no two rows belong together
   */
  private Changes(
      List<Column> columns,
      boolean bySnapshot,
      boolean hasUpdates,
      List<ScanSource> sources,
      Function<List<String>, String> rows) {
    String key = named(bySnapshot ? SNAPSHOT + " ASC, {id} ASC" : "{id} ASC");
    StringJoiner list = new StringJoiner(", ");
    if (bySnapshot) {
      list.add(select(SNAPSHOT, VirtualColumn.SNAPSHOT_ID.columnName(), Type.INT64));
    }
    list.add(select(named("{id}"), VirtualColumn.ROW_ID.columnName(), Type.INT64));
    String isUpdate =
        "min({side}) OVER (PARTITION BY %1$s) < max({side}) OVER (PARTITION BY %1$s)"
            .formatted(bySnapshot ? SNAPSHOT + ", {id}" : "{id}");
    String changeType =
        """
        CASE WHEN %s THEN CASE WHEN {side} < 0 THEN 'update_preimage' ELSE 'update_postimage' END
          WHEN {side} < 0 THEN 'delete' ELSE 'insert' END
        """
            .formatted(hasUpdates ? isUpdate : "false");
    list.add(select(named(changeType), "change_type", Type.VARCHAR));
    columns.forEach(
        column -> list.add(select(Output.nameFor(column), column.name(), column.type())));
    this.sources = sources;
    this.query =
        relations ->
            "SELECT %s FROM (%s) c ORDER BY %s, %s ASC"
                .formatted(list, rows.apply(relations), key, named("{side}"));
  }

  /**
   * What each snapshot of a span has changed, with a {@code snapshot_id} before the other columns.
   */
  public static Changes feed(FeedCursor.Span span) {
    List<Output> row = RowComparison.outputs(span.table().columns());
    List<Output> stamped = new ArrayList<>(row);
    stamped.add(0, Output.of(VirtualColumn.SNAPSHOT_ID).as(SNAPSHOT));
    List<ScanSource> sources = new ArrayList<>();
    sources.add(ScanSource.of(span, RowSelection.Kind.INSERTED).giving(stamped));
    sources.add(ScanSource.of(span, RowSelection.Kind.DELETED).giving(stamped));
    StringBuilder rows =
        new StringBuilder(named("SELECT *, 1 AS {side} FROM %s UNION ALL SELECT *, -1 FROM %s"));
    History.Version opening = span.opening();
    if (opening != null) {
      // The rows that a new reader starts with count as inserted by the oldest snapshot that it
      // gets.
      sources.add(ScanSource.of(opening, span.table()).giving(row));
      rows.append(
          " UNION ALL SELECT CAST(" + opening.snapshot().id() + " AS BIGINT), *, 1 FROM %s");
    }
    return new Changes(
        span.table().columns(),
        true,
        true,
        List.copyOf(sources),
        relations -> rows.toString().formatted(relations.toArray()));
  }

  /**
   * The rows by which a table differs between two versions, in either order. Only files that differ
   * are read. The name may be the table's at either version, or in the {@code newest}.
   *
   * @param mayBeAbsent whether a table that only the newest has is empty at both, and no error
   */
  public static Changes diff(
      DuckConnection connection,
      TableName name,
      History.Version from,
      History.Version to,
      History.Version newest,
      boolean mayBeAbsent) {
    List<Table> namesakes =
        Stream.of(to, from, newest)
            .flatMap(version -> version.definitions().findTable(name).stream())
            .toList();
    Optional<Table> before = tableAt(from, name, namesakes);
    Optional<Table> after = tableAt(to, name, namesakes);
    if (before.isPresent() && after.isPresent() && !before.get().id().equals(after.get().id())) {
      return ofTwoTables(ScanSource.of(from, before.get()), ScanSource.of(to, after.get()));
    }
    // Types only widen, so the later columns can hold the rows of both.
    Table table =
        (from.snapshot().id() > to.snapshot().id()
                ? before.or(() -> after)
                : after.or(() -> before))
            .or(() -> mayBeAbsent ? tableAt(newest, name, namesakes) : Optional.empty())
            .orElseThrow(
                () ->
                    ErrorCode.NOT_FOUND.error(
                        "Table \"%s\" exists neither at version %s nor at version %s.",
                        name, from.snapshot().id(), to.snapshot().id()));
    Difference difference =
        Difference.between(
            plan(from, table, before.isPresent()),
            plan(to, table, after.isPresent()),
            new ParquetDeleteFiles(connection, to.storage()));
    boolean both = difference.hasBothSides();
    return new Changes(
        table.columns(),
        false,
        both,
        List.of(
            compared(ScanSource.of(from, table, filter -> difference.before())),
            compared(ScanSource.of(to, table, filter -> difference.after()))),
        sides -> RowComparison.differing(sides.get(0), sides.get(1), table.columns(), true, both));
  }

  /** A table's column that is named like an earlier one has {@code _1} after its name. */
  public List<Field> fields() {
    return List.copyOf(fields);
  }

  public List<ScanSource> sources() {
    return sources;
  }

  /** The query, given an item of FROM for each of the {@link #sources}. */
  public String sql(List<String> relations) {
    return query.apply(relations);
  }

  private String select(String expression, String name, Type type) {
    String unique = name;
    for (int number = 1; !taken.add(Names.fold(unique)); number++) {
      unique = name + "_" + number;
    }
    fields.add(new Field(unique, type));
    return expression + " AS " + Names.quote(unique);
  }

  /** The table of that name, or else the one that has had it at another of the versions. */
  private static Optional<Table> tableAt(
      History.Version version, TableName name, List<Table> namesakes) {
    Definitions then = version.definitions();
    Stream<Table> renamed =
        namesakes.stream().flatMap(table -> then.findTable(table.id()).stream());
    return then.findTable(name).or(renamed::findFirst).map(Table::requireSupported);
  }

  /** One table has replaced the other, so columns go by name. Two types are compared as text. */
  private static Changes ofTwoTables(ScanSource before, ScanSource after) {
    Map<String, Column> byName = new LinkedHashMap<>();
    for (Table table : List.of(after.table(), before.table())) {
      for (Column column : table.columns()) {
        Column known = byName.get(Names.fold(column.name()));
        long id = known == null ? byName.size() : known.id();
        ColumnSpec spec =
            known == null
                ? ColumnSpec.of(column.name(), column.type())
                : ColumnSpec.of(
                    known.name(), known.type().equals(column.type()) ? known.type() : Type.VARCHAR);
        byName.put(Names.fold(column.name()), Column.create(spec, () -> id));
      }
    }
    List<Column> columns = List.copyOf(byName.values());

    Function<List<String>, String> rows =
        sides -> {
          String earlier = withColumns(sides.get(0), before.table(), columns);
          String later = withColumns(sides.get(1), after.table(), columns);
          return RowComparison.differing(earlier, later, columns, false, true);
        };
    return new Changes(columns, false, false, List.of(compared(before), compared(after)), rows);
  }

  private static String withColumns(String relation, Table table, List<Column> columns) {
    StringJoiner list = new StringJoiner(", ").add(named("{id}"));
    for (Column column : columns) {
      String value =
          Column.named(table.columns(), column.name())
              .map(own -> "s." + Output.nameFor(own))
              .orElse("NULL");
      list.add(DuckSql.cast(value, column.type()) + " AS " + Output.nameFor(column));
    }
    return "(SELECT %s FROM %s s)".formatted(list, relation);
  }

  /** A dropped table keeps its inlined rows, so it must not be planned. */
  private static ScanPlan plan(History.Version version, Table table, boolean exists) {
    return exists
        ? version.plan(table, Filter.all())
        : new ScanPlan(
            table.columns(), RowSelection.liveAt(version.snapshot().id()), List.of(), List.of());
  }

  private static ScanSource compared(ScanSource source) {
    return source.giving(RowComparison.outputs(source.table().columns()));
  }
}
