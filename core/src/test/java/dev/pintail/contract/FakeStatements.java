package dev.pintail.contract;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.pintail.Lake;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.FileId;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.model.file.DataFile;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.file.TableLayout;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Caller;
import dev.pintail.procedure.Procedures;
import dev.pintail.scan.ScanPlan;
import dev.pintail.testkit.interleaving.Answer;
import dev.pintail.testkit.interleaving.Assignment;
import dev.pintail.testkit.interleaving.Condition;
import dev.pintail.testkit.interleaving.Place;
import dev.pintail.testkit.interleaving.Refusal;
import dev.pintail.testkit.interleaving.Row;
import dev.pintail.testkit.interleaving.Statements;
import dev.pintail.transaction.TableEditor;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The model's statements, as the fake engine runs them on one table. */
record FakeStatements(Lake lake, Transaction transaction, FakeEngine engine, TableName name)
    implements Statements {

  static Row rowOf(InlinedRow row) {
    return new Row(row.values().stream().map(Integer.class::cast).toList());
  }

  @Override
  public Answer select(Condition where) {
    return refusing(
        () ->
            Answer.found(
                engine.read(plan(where)).stream()
                    .map(FakeStatements::rowOf)
                    .filter(where::matches)
                    .toList()));
  }

  @Override
  public Answer insert(List<Row> rows) {
    return refusing(() -> Answer.changed(write(rows, List.of())));
  }

  @Override
  public Answer insertIfAbsent(Row row) {
    boolean isAbsent = select(Condition.keysOf(List.of(row))).rows().isEmpty();
    return insert(isAbsent ? List.of(row) : List.of());
  }

  @Override
  public Answer delete(Condition where) {
    return refusing(() -> deleted(remove(plan(where), where)));
  }

  @Override
  public Answer deleteKnown(Condition ids) {
    return refusing(() -> deleted(remove(transaction.locate(table()), ids)));
  }

  @Override
  public Answer update(Condition where, Assignment assignment) {
    return refusing(() -> deleted(replace(where, assignment::applyTo)));
  }

  @Override
  public Answer upsert(List<Row> rows) {
    Map<Integer, Row> byKey = rows.stream().collect(toMap(Row::key, row -> row));
    UnaryOperator<Row> edit = old -> old.with(Row.VALUE, byKey.get(old.key()).get(Row.VALUE));
    Removal updated = refusing(() -> replace(Condition.keysOf(rows), edit));
    Set<Integer> found = updated.rows.stream().map(row -> rowOf(row).key()).collect(toSet());
    Answer inserted = insert(rows.stream().filter(row -> !found.contains(row.key())).toList());
    return Answer.changed(updated.rows.size() + inserted.count(), updated.places);
  }

  @Override
  public Answer maintain(Move step) {
    return refusing(
        () -> {
          Set<Place> moved = places();
          switch (step) {
            case FLUSH -> call("flush_inlined_data", Map.of("table_name", name.name()));
            case MERGE -> call("merge_adjacent_files", Map.of("table", name.name()));
            case REWRITE ->
                call("rewrite_data_files", Map.of("table", name.name(), "delete_threshold", 0.0));
          }
          moved.removeAll(places());
          return Answer.changed(0, moved);
        });
  }

  @Override
  public void create() {
    transaction.createTable(
        name, Row.FIRST_COLUMNS.stream().map(column -> ColumnSpec.of(column, Type.INT32)).toList());
  }

  @Override
  public void addColumn(int column) {
    alter(editor -> editor.addColumn(List.of(), ColumnSpec.of(Row.columnName(column), Type.INT32)));
  }

  @Override
  public void requireValue(boolean required) {
    String value = Row.columnName(Row.VALUE);
    alter(
        required
            ? editor -> editor.setNotNull(value, engine::holdsNull)
            : editor -> editor.dropNotNull(value));
  }

  @Override
  public void partition(boolean byGroup) {
    long group = table().columns().get(Row.GROUP).id();
    List<PartitionSpec.Key> keys =
        byGroup ? List.of(new PartitionSpec.Key(group, Transform.IDENTITY)) : List.of();
    alter(editor -> editor.setPartitioning(keys));
  }

  @Override
  public void drop() {
    transaction.objects().drop(table());
  }

  static <T> T refusing(Supplier<T> work) {
    try {
      return work.get();
    } catch (LakeException e) {
      throw new Refusal(e.code().sqlState(), e);
    }
  }

  private record Removal(List<InlinedRow> rows, Set<Place> places) {}

  private static Answer deleted(Removal removal) {
    return Answer.changed(removal.rows.size(), removal.places);
  }

  private Removal remove(ScanPlan plan, Condition where) {
    FakeEngine.Deleted deleted =
        engine.delete(transaction, table(), plan, row -> where.matches(rowOf(row)));
    Set<Place> places = new HashSet<>();
    deleted.files().stream()
        .filter(FileId::isCommitted)
        .forEach(file -> places.add(placeOf(file, "")));
    deleted.inlined().forEach(row -> places.add(placeOf(row)));
    return new Removal(deleted.rows(), places);
  }

  /** A row that is not committed yet has no id to keep. */
  private Removal replace(Condition where, UnaryOperator<Row> edit) {
    Removal old = remove(plan(where), where);
    old.rows.stream()
        .collect(
            Collectors.partitioningBy(
                row -> row.rowId() < InternalColumns.FIRST_PROVISIONAL_ROW_ID))
        .forEach(
            (keepIds, rows) ->
                write(
                    rows.stream().map(FakeStatements::rowOf).map(edit).toList(),
                    keepIds ? rows.stream().map(InlinedRow::rowId).toList() : List.of()));
    return old;
  }

  private int write(List<Row> rows, List<Long> rowIds) {
    if (!rows.isEmpty()) {
      int width = table().columns().size();
      List<List<Object>> values =
          rows.stream().<List<Object>>map(row -> new ArrayList<>(row.padded(width))).toList();
      engine.insert(transaction, table(), values, rowIds);
    }
    return rows.size();
  }

  /** All that maintenance could move. */
  private Set<Place> places() {
    TableLayout layout = transaction.layout(table());
    long base = transaction.snapshot().id();
    Set<Place> places = new HashSet<>();
    for (DataFile file : layout.files()) {
      if (file.end() != Snapshot.PENDING) {
        places.add(placeOf(file.id(), ""));
      }
      for (int position :
          layout.inlinedDeletionsOf(file.id()).stamped(at -> at <= base).positions()) {
        places.add(placeOf(file.id(), "deletion " + position));
      }
    }
    layout.inlinedTables().stream()
        .flatMap(inlined -> inlined.rows().stream())
        .filter(row -> row.begin() <= base)
        .forEach(row -> places.add(placeOf(row)));
    return places;
  }

  private static Place placeOf(FileId file, String part) {
    return Place.inFile(file, part);
  }

  private static Place placeOf(InlinedRow row) {
    return new Place(row.source(), row.rowId() + " of " + row.begin());
  }

  private ScanPlan plan(Condition where) {
    String column = Row.columnName(where.column());
    List<Integer> values = where.values();
    return transaction.plan(
        table(),
        switch (where.kind()) {
          case ALL -> Filter.all();
          case BETWEEN ->
              Filter.atLeast(column, values.get(0)).and(Filter.atMost(column, values.get(1)));
          case IN -> Filter.in(column, values);
          case IS_NULL -> Filter.isNull(column);
        });
  }

  private void alter(Consumer<TableEditor> edit) {
    refusing(
        () -> {
          edit.accept(transaction.alter(name));
          return name;
        });
  }

  private void call(String procedure, Map<String, ?> arguments) {
    Procedures.get(procedure)
        .run(new Caller.Plain(lake, "lake", transaction, engine, true), Arguments.of(arguments));
  }

  private Table table() {
    return transaction.table(name);
  }
}
