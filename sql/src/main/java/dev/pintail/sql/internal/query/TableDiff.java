package dev.pintail.sql.internal.query;

import dev.pintail.engine.internal.upkeep.DuckChangeCounter;
import dev.pintail.engine.internal.upkeep.RowComparison;
import dev.pintail.engine.internal.write.RowChanges;
import dev.pintail.engine.query.Output;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.Difference;
import dev.pintail.scan.History;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.sql.internal.function.Argument;
import dev.pintail.sql.internal.function.FunctionCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The function {@code diff}: the rows by which a table differs between two snapshots. */
final class TableDiff {
  private final Rewrite rewrite;
  private final TableName name;
  private final History.Version from;
  private final History.Version to;
  private final History.Version newest;
  private final boolean byTime;

  TableDiff(Rewrite rewrite, FunctionCall call) {
    call.check(2, 3, "schema");
    List<Argument> arguments = call.arguments().positional();
    History history = rewrite.state.transactions.of(call.lake()).history();
    this.rewrite = rewrite;
    this.name = call.tableName();
    this.newest = history.at(history.newest());
    this.byTime = arguments.stream().skip(1).anyMatch(bound -> !bound.type().kind().isInteger());
    this.from = arguments.get(1).version(history, "The start");
    this.to = arguments.size() == 2 ? newest : arguments.get(2).version(history, "The end");
  }

  String query() {
    Optional<Table> before = tableAt(from);
    Optional<Table> after = tableAt(to);
    if (before.isPresent() && after.isPresent() && !before.get().id().equals(after.get().id())) {
      return ofTwoTables(before.get(), after.get());
    }
    // Types only widen, so the later columns can hold the rows of both.
    Table table =
        (from.snapshot().id() > to.snapshot().id()
                ? before.or(() -> after)
                : after.or(() -> before))
            .or(() -> byTime ? tableAt(newest) : Optional.empty())
            .orElseThrow(
                () ->
                    new LakeException(
                        ErrorCode.NOT_FOUND,
                        "Table \"%s\" exists neither at version %s nor at version %s."
                            .formatted(name, from.snapshot().id(), to.snapshot().id())));
    Difference difference =
        Difference.between(
            plan(from, table, before.isPresent()),
            plan(to, table, after.isPresent()),
            new DuckChangeCounter(rewrite.state.engine, to.storage()).deleteFiles());
    return RowComparison.diff(
        scan(from, table, difference.before()),
        scan(to, table, difference.after()),
        table.columns(),
        true,
        difference.hasBothSides());
  }

  /** The table of that name, or else the one that had it at the other end or has it now. */
  private Optional<Table> tableAt(History.Version version) {
    return Stream.of(version, to, from, newest)
        .flatMap(other -> other.definitions().findTable(name).stream())
        .flatMap(named -> version.definitions().findTable(named.id()).stream())
        .findFirst()
        .map(Table::requireSupported);
  }

  /** One table has replaced the other, so columns go by name. Two types are compared as text. */
  private String ofTwoTables(Table before, Table after) {
    Map<String, Column> byName = new LinkedHashMap<>();
    for (Table table : List.of(after, before)) {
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
    return RowComparison.diff(
        withColumns(from, before, columns), withColumns(to, after, columns), columns, false, true);
  }

  private String withColumns(History.Version version, Table table, List<Column> columns) {
    StringJoiner list = new StringJoiner(", ").add(RowChanges.ROW_ID);
    for (Column column : columns) {
      String value =
          Column.named(table.columns(), column.name())
              .map(own -> "s." + Output.nameFor(own))
              .orElse("NULL");
      list.add(DuckSql.cast(value, column.type()) + " AS " + Output.nameFor(column));
    }
    return "(SELECT %s FROM %s s)"
        .formatted(list, scan(version, table, plan(version, table, true)));
  }

  /** A dropped table keeps its inlined rows, so it must not be planned. */
  private static ScanPlan plan(History.Version version, Table table, boolean exists) {
    return exists
        ? version.plan(table, Filter.all())
        : new ScanPlan(
            table.columns(), RowSelection.liveAt(version.snapshot().id()), List.of(), List.of());
  }

  private String scan(History.Version version, Table table, ScanPlan plan) {
    return rewrite.placeholderFor(
        new ScanSlot(version, table, RowComparison.outputs(table.columns()), filter -> plan));
  }
}
