package dev.pintail.testkit.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The model of a transaction, and of what its rivals committed while it was open. */
final class OpenTransaction {
  private final LakeState base;
  private final List<Step> steps = new ArrayList<>();
  private final List<Step> rivals = new ArrayList<>();

  /** Of the rows that rivals have appended blindly, which count as having come later. */
  private final Set<Long> missedKeys = new TreeSet<>();

  private LakeState state;

  OpenTransaction(LakeState base) {
    this.base = base;
    this.state = base;
  }

  /** What the transaction must see: its own writes, and none of its rivals'. */
  LakeState state() {
    return state;
  }

  void add(Step step) {
    steps.add(step);
    state = step.effect().apply(state);
  }

  void addRival(Step step) {
    rivals.add(step);
    if (step.kind() == Step.Kind.INSERT) {
      LakeState appended = step.effect().apply(base);
      for (int id : step.tables()) {
        appended.rowsOf(id).keySet().stream()
            .filter(key -> !base.rowsOf(id).containsKey(key))
            .forEach(missedKeys::add);
      }
    }
  }

  boolean involvesMaintenance() {
    return steps.stream().anyMatch(step -> step.kind() == Step.Kind.MAINTENANCE)
        || rivals.stream().anyMatch(step -> step.kind() == Step.Kind.MAINTENANCE);
  }

  /** A lake that refused every commit would be correct, but of no use. */
  boolean mayConflict() {
    return steps.stream().anyMatch(ours -> rivals.stream().anyMatch(theirs -> clash(ours, theirs)));
  }

  private static boolean clash(Step ours, Step theirs) {
    if (theirs.kind() == Step.Kind.INSERT) {
      return false;
    }
    if (ours.kind() == Step.Kind.MAINTENANCE || theirs.kind() == Step.Kind.MAINTENANCE) {
      return true;
    }
    if (ours.kind() == theirs.kind() && ours.kind() == Step.Kind.NAME) {
      return true;
    }

    return !Collections.disjoint(ours.tables(), theirs.tables());
  }

  /** The result of running this transaction after its rivals, which a commit must have given. */
  LakeState committedOnto(LakeState head) {
    LakeState replayed = head;
    for (Step step : steps) {
      replayed = withoutMissedRows(step, replayed);
    }
    Set<Integer> touched = new TreeSet<>();
    steps.forEach(step -> touched.addAll(step.tables()));
    LakeState result = head;
    for (int id : touched) {
      if (state.table(id).equals(base.table(id))) {
        // Having changed nothing in this table, it may as well have come first.
        continue;
      }
      if (state.table(id).isPresent() && replayed.table(id).isEmpty()) {
        throw new Mismatch("A change to a table that a rival had dropped was committed");
      }
      result = replayed.table(id).map(result::with).orElse(result.without(id));
    }
    if (Set.copyOf(result.names()).size() < result.names().size()) {
      throw new Mismatch("The commit left two tables with one name: " + result.names());
    }
    return result;
  }

  /** Runs a step that does not see the missed rows, and leaves them as they are. */
  private LakeState withoutMissedRows(Step step, LakeState before) {
    if (step.kind() != Step.Kind.CHANGE_ROWS) {
      return step.effect().apply(before);
    }
    int id = step.tables().iterator().next();
    Map<Long, Row> missed = new TreeMap<>(before.rowsOf(id));
    missed.keySet().retainAll(missedKeys);
    LakeState seen =
        before.edit(id, table -> table.editRows(rows -> rows.keySet().removeAll(missedKeys)));
    return step.effect().apply(seen).edit(id, table -> table.editRows(rows -> rows.putAll(missed)));
  }
}
