package dev.pintail.testkit.history;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** All tables at one moment, by their ids in the model. */
record LakeState(SortedMap<Integer, Table> tablesById) {
  static final LakeState EMPTY = new LakeState(new TreeMap<>());

  List<Table> tables() {
    return List.copyOf(tablesById.values());
  }

  Optional<Table> table(int id) {
    return Optional.ofNullable(tablesById.get(id));
  }

  List<String> names() {
    return tables().stream().map(Table::name).sorted().toList();
  }

  SortedMap<Long, Row> rowsOf(int id) {
    return table(id).map(Table::rowsByKey).orElseGet(TreeMap::new);
  }

  LakeState with(Table table) {
    SortedMap<Integer, Table> copy = new TreeMap<>(tablesById);
    copy.put(table.id(), table);
    return new LakeState(copy);
  }

  LakeState without(int id) {
    SortedMap<Integer, Table> copy = new TreeMap<>(tablesById);
    copy.remove(id);
    return new LakeState(copy);
  }

  LakeState edit(int id, UnaryOperator<Table> edit) {
    return table(id).map(edit).map(this::with).orElse(this);
  }

  /** How many of a table's rows were inserted, updated or deleted since an earlier state. */
  long rowsChangedSince(LakeState earlier, int id) {
    SortedMap<Long, Row> before = earlier.rowsOf(id);
    SortedMap<Long, Row> after = rowsOf(id);
    return before.keySet().stream().filter(key -> !after.containsKey(key)).count()
        + after.values().stream()
            .filter(row -> !Objects.equals(row, before.get(row.key())))
            .count();
  }
}
