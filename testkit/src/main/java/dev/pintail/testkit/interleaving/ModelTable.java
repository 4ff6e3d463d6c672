package dev.pintail.testkit.interleaving;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A table in memory. Once a snapshot has it, only copies change. */
final class ModelTable implements Statements {
  boolean exists;
  int width = Row.FIRST_COLUMNS.size();
  boolean requiresValue;
  boolean partitioned;
  final SortedMap<Integer, Version> byId = new TreeMap<>();

  ModelTable copy() {
    ModelTable copy = new ModelTable();
    copy.exists = exists;
    copy.width = width;
    copy.requiresValue = requiresValue;
    copy.partitioned = partitioned;
    copy.byId.putAll(byId);
    return copy;
  }

  boolean isDefinedLike(ModelTable other) {
    return width == other.width
        && requiresValue == other.requiresValue
        && partitioned == other.partitioned;
  }

  boolean has(Version version) {
    return version.equals(byId.get(version.row.id()));
  }

  List<Version> missingFrom(ModelTable other) {
    return byId.values().stream().filter(version -> !other.has(version)).toList();
  }

  List<Row> rows(Condition where) {
    return byId.values().stream().map(version -> version.row).filter(where::matches).toList();
  }

  @Override
  public Answer select(Condition where) {
    return Answer.found(rows(where));
  }

  @Override
  public Answer insert(List<Row> rows) {
    rows.forEach(row -> byId.put(row.id(), new Version(row)));
    return Answer.changed(rows.size());
  }

  @Override
  public Answer insertIfAbsent(Row row) {
    return rows(Condition.keysOf(List.of(row))).isEmpty() ? insert(List.of(row)) : Answer.NONE;
  }

  @Override
  public Answer delete(Condition where) {
    List<Row> found = rows(where);
    found.forEach(row -> byId.remove(row.id()));
    return Answer.changed(found.size());
  }

  @Override
  public Answer update(Condition where, Assignment assignment) {
    return insert(rows(where).stream().map(assignment::applyTo).toList());
  }

  @Override
  public Answer upsert(List<Row> rows) {
    long count = 0;
    for (Row row : rows) {
      Assignment value = new Assignment(Row.VALUE, false, row.get(Row.VALUE));
      count += update(Condition.keysOf(List.of(row)), value).count() + insertIfAbsent(row).count();
    }
    return Answer.changed(count);
  }

  @Override
  public Answer maintain(Move step) {
    return Answer.NONE;
  }

  @Override
  public void create() {
    exists = true;
  }

  @Override
  public void addColumn(int column) {
    width++;
  }

  @Override
  public void requireValue(boolean required) {
    requiresValue = required;
  }

  @Override
  public void partition(boolean byGroup) {
    partitioned = byGroup;
  }

  @Override
  public void drop() {
    exists = false;
    byId.clear();
  }
}
