package dev.pintail.transaction;

import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.internal.transaction.ColumnRules;
import dev.pintail.internal.transaction.LakeChange;
import dev.pintail.internal.transaction.NestedDefaults;
import dev.pintail.internal.transaction.Read;
import dev.pintail.internal.transaction.TableChange;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.PartitionId;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.SortKey;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.Projection;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Widening;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import dev.pintail.storage.Storage;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Alters one table within a transaction. No file is rewritten. A path names a column, and then
 * fields inside it.
 */
public final class TableEditor {
  private final ChangeLog log;
  private final LakeReader reader;
  private final TableId tableId;

  TableEditor(ChangeLog log, LakeReader reader, TableId tableId) {
    this.log = log;
    this.reader = reader;
    this.tableId = tableId;
  }

  /** The table with all changes so far. */
  public Table table() {
    return log.table(tableId);
  }

  public Storage storage() {
    return log.storage;
  }

  public Optional<Column> find(List<String> path) {
    Optional<Column> column = Column.named(table().columns(), path.get(0));
    for (String name : path.subList(1, path.size())) {
      column = column.flatMap(parent -> Column.named(parent.children(), name));
    }
    return column;
  }

  /** False only if the table is sure to have no rows. A rival's insert is then a conflict. */
  public boolean mayHaveRows() {
    boolean mayHave = reader.plan(table(), Filter.all()).maxRows() > 0;
    if (!mayHave) {
      forbidNewRows();
    }
    return mayHave;
  }

  /** For a change that must reach every row: any that a rival adds, even blindly, is a conflict. */
  public void forbidNewRows() {
    log.add(new LakeChange.Constrain(new Read(table(), Filter.all())));
  }

  /** Adds a column or, below a struct's path, a field. */
  public void addColumn(List<String> parent, ColumnSpec spec) {
    ColumnRules.checkSpec(spec, log.catalog.version());
    if (!parent.isEmpty()) {
      requireStruct(parent, "added to");
    }
    Table table = table();
    if (!spec.nullable()
        && (!parent.isEmpty() || (spec.initialDefault() == null && mayHaveRows()))) {
      throw ErrorCode.CONSTRAINT.error(
          "\"%s\" cannot be added as NOT NULL: that needs a top-level column, and a default for the"
              + " rows that exist.",
          spec.name());
    }
    Column added = Column.create(spec, new AtomicLong(table.lastColumnId())::incrementAndGet);
    apply(
        withSiblings(parent, siblings -> siblings.add(added)),
        parent.isEmpty() ? List.of(spec.name()) : List.of());
  }

  public void dropColumn(List<String> path) {
    Table table = table();
    Column column = column(path);
    List<String> parent = path.subList(0, path.size() - 1);
    List<Column> level =
        parent.isEmpty() ? table.columns() : requireStruct(parent, "dropped from").children();
    if (level.size() == 1) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "Cannot drop \"%s\": it is the only column or field that is left.", column.name());
    }
    if (table.partitioning().keys().stream().anyMatch(key -> key.columnId() == column.id())) {
      throw ErrorCode.IN_USE.error(
          "Cannot drop \"%s\": the table is partitioned by this column. Change the partitioning"
              + " first.",
          column.name());
    }
    if (table.sortKeys().stream().anyMatch(key -> key.uses(path.get(0)))
        && (parent.isEmpty() || mentionsField(table, column))) {
      throw ErrorCode.IN_USE.error(
          "Cannot drop \"%s\": the table is sorted by this column. Change the sort order first.",
          column.name());
    }
    apply(withSiblings(parent, siblings -> siblings.removeIf(other -> other.id() == column.id())));
  }

  public void renameColumn(List<String> path, String newName) {
    Column column = column(path);
    Table table = edited(path, old -> old.withName(newName));
    if (path.size() == 1) {
      apply(
          table.withSortKeys(
              table.sortKeys().stream().map(key -> key.renaming(column.name(), newName)).toList()),
          List.of(newName));
      return;
    }
    requireStruct(path.subList(0, path.size() - 1), "renamed in");
    if (table.sortKeys().stream().anyMatch(key -> key.uses(path.get(0)))
        && mentionsField(table, column)) {
      throw ErrorCode.IN_USE.error(
          "Cannot rename \"%s\": the table is sorted by this field. Change the sort order first.",
          column.name());
    }
    apply(table);
  }

  /**
   * Widens a type. Struct fields are matched by name: new names are added, and missing ones
   * dropped.
   */
  public void setType(List<String> path, Type type) {
    ColumnRules.checkType(type, path.get(0), log.catalog.version());
    AtomicLong ids = new AtomicLong(table().lastColumnId());
    Table table = edited(path, column -> retyped(column, type, ids));
    table.partitioning().keys().forEach(key -> checkKey(table, key));
    apply(table);
  }

  /** Sets or, with null, drops the default for new rows. */
  public void setDefault(String name, @Nullable ColumnDefault value) {
    apply(edited(List.of(name), column -> column.withDefault(value)));
  }

  /** {@code holdsNull} runs the plan, and tells whether the column is NULL in any of its rows. */
  public void setNotNull(String name, BiPredicate<ScanPlan, Column> holdsNull) {
    Table table = table();
    Column column = table.column(name);
    if (!column.nullable()) {
      throw ErrorCode.INVALID_STATEMENT.error("Column \"%s\" is already NOT NULL.", name);
    }
    if (holdsNull.test(reader.plan(table, Filter.isNull(name)), column)) {
      throw ErrorCode.CONSTRAINT.error(
          "Column \"%s\" cannot be NOT NULL: it has NULL values.", name);
    }
    apply(edited(List.of(name), old -> old.withNullable(false)));
    log.add(new LakeChange.Constrain(new Read(table, Filter.isNull(name))));
  }

  public void dropNotNull(String name) {
    if (table().column(name).nullable()) {
      throw ErrorCode.INVALID_STATEMENT.error("Column \"%s\" has no NOT NULL constraint.", name);
    }
    apply(edited(List.of(name), column -> column.withNullable(true)));
  }

  public void commentColumn(String name, @Nullable String comment) {
    apply(edited(List.of(name), column -> column.withComment(comment)));
  }

  /** Partitions the rows that are written from now on. With no keys, they are not partitioned. */
  public void setPartitioning(List<PartitionSpec.Key> keys) {
    Table table = table();
    keys.forEach(key -> checkKey(table, key));
    if (Set.copyOf(keys).size() != keys.size()) {
      throw ErrorCode.INVALID_STATEMENT.error("A partition key is given twice.");
    }
    if (!keys.equals(table.partitioning().keys())) {
      apply(table.withPartitioning(new PartitionSpec(new PartitionId(log.provisionalId()), keys)));
    }
  }

  /** Sorts the files that are written from now on. */
  public void setSortKeys(List<SortKey> keys) {
    apply(table().withSortKeys(keys));
  }

  /** Takes over a definition that the table has had, whose columns it still has. */
  public void redefine(Table earlier) {
    apply(earlier);
  }

  private void checkKey(Table table, PartitionSpec.Key key) {
    int index = Column.indexOf(table.columns(), key.columnId());
    if (index < 0) {
      throw ErrorCode.NOT_FOUND.error(
          "Table \"%s\" has no top-level column with the id %s.", table.name(), key.columnId());
    }
    Column column = table.columns().get(index);
    if (!key.transform().accepts(column.type())) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "Column \"%s\" of type %s cannot be partitioned by %s.",
          column.name(), column.type(), key.transform().formatName());
    }
    if (key.transform().kind().isEpoch() && !log.catalog.version().isAtLeast11()) {
      throw ErrorCode.UNSUPPORTED.error(
          "The transform %s is not supported in a lake of format 1.0.",
          key.transform().formatName());
    }
  }

  private static boolean mentionsField(Table table, Column field) {
    return table.sortKeys().stream()
        .anyMatch(key -> Names.fold(key.expression()).contains(Names.fold(field.name())));
  }

  private Column retyped(Column column, Type type, AtomicLong ids) {
    Type old = column.type();
    if (old.isNested() && old.kind() == type.kind()) {
      List<Column> children = new ArrayList<>();
      for (Field field : type.fields()) {
        Optional<Column> kept = Column.named(column.children(), field.name());
        children.add(
            kept.isPresent()
                ? retyped(kept.get().withName(field.name()), field.type(), ids)
                : Column.create(ColumnSpec.of(field.name(), field.type()), ids::incrementAndGet));
      }
      // The catalog orders fields by id.
      children.sort(Comparator.comparingLong(Column::id));
      return column.withChildren(children);
    }
    if (old.equals(type)) {
      return column;
    }
    if (old.isNested() || type.isNested() || !Widening.isAllowed(old, type)) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "Cannot change \"%s\" from %s to %s: only widening is allowed.",
          column.name(), old, type);
    }
    Object initial = column.initialValue();
    ZoneId zone = log.options().settings().zone();
    return column.withScalarType(
        type,
        initial == null ? null : ValueText.format(type, Widening.apply(old, type, initial, zone)));
  }

  public Column column(List<String> path) {
    return find(path)
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    "Column \"%s\" does not exist in table \"%s\".",
                    String.join(".", path), table().name()));
  }

  private Column requireStruct(List<String> path, String verb) {
    Column column = column(path);
    if (column.type().kind() != TypeKind.STRUCT) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "Fields can only be %s structs, and \"%s\" is %s.",
          verb, String.join(".", path), column.type());
    }
    return column;
  }

  private Table edited(List<String> path, UnaryOperator<Column> edit) {
    long id = column(path).id();
    return withSiblings(
        path.subList(0, path.size() - 1),
        siblings -> siblings.replaceAll(column -> column.id() == id ? edit.apply(column) : column));
  }

  /** The table with an edit to the fields below a path, or to its columns if that is empty. */
  private Table withSiblings(List<String> parent, Consumer<List<Column>> edit) {
    return table().withColumns(editSiblings(table().columns(), parent, edit));
  }

  private static List<Column> editSiblings(
      List<Column> columns, List<String> parent, Consumer<List<Column>> edit) {
    List<Column> edited = new ArrayList<>(columns);
    if (parent.isEmpty()) {
      edit.accept(edited);
    } else {
      List<String> rest = parent.subList(1, parent.size());
      edited.replaceAll(
          column ->
              Names.same(column.name(), parent.get(0))
                  ? column.withChildren(editSiblings(column.children(), rest, edit))
                  : column);
    }
    return List.copyOf(edited);
  }

  private void apply(Table edited) {
    apply(edited, List.of());
  }

  private void apply(Table edited, List<String> newNames) {
    ColumnRules.check(edited, newNames, log.catalog.version());
    Table before = table();
    Table after = edited.withColumns(NestedDefaults.carry(before.columns(), edited.columns()));
    if (!Projection.sameShape(before.columns(), after.columns())) {
      Projection rows =
          new Projection(before.columns(), after.columns(), log.options().settings().zone());
      // A value that the new type cannot hold must fail before the change is recorded.
      log.changesTo(tableId).newRows.forEach(rows::apply);
      log.add(new TableChange.Reshape(tableId, before, after, rows));
    }
    log.add(new LakeChange.DefineRelation(after, true));
  }
}
