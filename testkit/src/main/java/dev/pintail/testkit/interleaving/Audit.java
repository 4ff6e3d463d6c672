package dev.pintail.testkit.interleaving;

import dev.pintail.testkit.history.Mismatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Compares what a lake has committed with the model. */
final class Audit {
  private record Slot(String table, long rowId) {}

  private final Subject lake;
  private final Ledger ledger;

  /** The lake chooses row ids. Once committed, one belongs to its row, and to no other. */
  private final Map<Integer, Long> rowIds = new HashMap<>();

  private final Map<Slot, Integer> owners = new HashMap<>();

  /** The ids that rows had before DuckDB's merge, which their older versions keep. */
  private final Map<Integer, Set<Long>> formerRowIds = new HashMap<>();

  Audit(Subject lake, Ledger ledger) {
    this.lake = lake;
    this.ledger = ledger;
  }

  void checkNewest(int site, String table) {
    checkRows(lake.at(site, ledger.head().id()), table, ledger.head());
  }

  void checkCount(int site, String table) {
    int count = ledger.head().table(table).byId.size();
    requireEqual("The count of " + table, List.of(lake.count(site, table)), List.of((long) count));
  }

  void checkSnapshots(int site, List<Long> ids) {
    requireEqual(
        "The newest snapshot", List.of(lake.newestSnapshot(site)), List.of(ledger.head().id()));
    for (long id : ids) {
      Function<String, List<Subject.Stored>> reader = lake.at(site, id);
      ledger.at(id).tableNames().forEach(table -> checkRows(reader, table, ledger.at(id)));
    }
  }

  /** As far back as no snapshot has expired. */
  void checkFeeds(int site) {
    long first = ledger.intactSince() + 1;
    if (first <= ledger.head().id()) {
      ledger.head().tableNames().forEach(table -> checkFeed(site, table, first));
    }
  }

  void checkFormat() {
    requireEqual("The list of snapshots", lake.snapshots(), ledger.unexpired());
    requireEqual("What verify finds", lake.verify(), List.of());
  }

  /** Accepts the row ids that a table has now, and gives the rows whose ids have changed. */
  Set<Integer> acceptRenumbering(int site, String table) {
    Set<Integer> renumbered = new TreeSet<>();
    for (Subject.Stored stored : lake.at(site, ledger.head().id()).apply(table)) {
      int row = stored.row().id();
      Long former = rowIds.put(row, stored.rowId());
      if (former != null && former != stored.rowId()) {
        formerRowIds.computeIfAbsent(row, unused -> new HashSet<>()).add(former);
        renumbered.add(row);
      }
    }
    return renumbered;
  }

  private void checkRows(
      Function<String, List<Subject.Stored>> reader, String table, Ledger.Entry snapshot) {
    List<Subject.Stored> found = reader.apply(table);
    requireEqual(
        table + " at snapshot " + snapshot.id(),
        found.stream().map(Subject.Stored::row).toList(),
        snapshot.table(table).rows(Condition.ALL));
    found.forEach(stored -> checkRowId(table, stored));
  }

  private void checkFeed(int site, String table, long first) {
    record Line(long snapshot, boolean inserted, Row row) {}
    List<Line> expected = new ArrayList<>();
    for (long id = first; id <= ledger.head().id(); id++) {
      ModelTable before = ledger.at(id - 1).table(table);
      ModelTable after = ledger.at(id).table(table);
      for (Version version : before.missingFrom(after)) {
        expected.add(new Line(id, false, version.row));
      }
      for (Version version : after.missingFrom(before)) {
        expected.add(new Line(id, true, version.row));
      }
    }
    List<Subject.Change> found = lake.changes(site, table, first, ledger.head().id());
    requireEqual(
        "The change feed of " + table + " from snapshot " + first,
        found.stream()
            .map(change -> new Line(change.snapshot(), change.inserted(), change.stored().row()))
            .toList(),
        expected);
    found.forEach(change -> checkRowId(table, change.stored()));
  }

  private void checkRowId(String table, Subject.Stored stored) {
    int row = stored.row().id();
    long known = rowIds.computeIfAbsent(row, unused -> stored.rowId());
    if (known != stored.rowId()
        && !formerRowIds.getOrDefault(row, Set.of()).contains(stored.rowId())) {
      throw new Mismatch("The row id of %s was %s".formatted(stored, known));
    }
    int owner = owners.computeIfAbsent(new Slot(table, stored.rowId()), unused -> row);
    if (owner != row && !formerRowIds.containsKey(row) && !formerRowIds.containsKey(owner)) {
      throw new Mismatch("The row id of %s is also that of id = %s".formatted(stored, owner));
    }
  }

  /** In any order. */
  static <T> void requireEqual(String what, List<T> found, List<T> expected) {
    List<T> missing = new ArrayList<>(expected);
    List<T> unexpected = new ArrayList<>();
    for (T item : found) {
      if (!missing.remove(item)) {
        unexpected.add(item);
      }
    }
    if (!missing.isEmpty() || !unexpected.isEmpty()) {
      throw new Mismatch("%s lacks %s and should not have %s".formatted(what, missing, unexpected));
    }
  }
}
