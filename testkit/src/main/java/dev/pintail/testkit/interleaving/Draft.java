package dev.pintail.testkit.interleaving;

import static java.util.Objects.requireNonNull;

import dev.pintail.testkit.history.Mismatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The model of an open transaction. */
final class Draft {
  private record Played(Statement statement, Answer answer) {}

  final Ledger.Entry base;
  private final boolean byDuckDb;
  private final List<Played> played = new ArrayList<>();
  private final List<Statement> reads = new ArrayList<>();
  private final Map<String, ModelTable> tables = new TreeMap<>();

  private record Savepoint(int played, Map<String, ModelTable> tables) {}

  private final Deque<Savepoint> savepoints = new ArrayDeque<>();

  Draft(Ledger.Entry base, boolean byDuckDb) {
    this.base = base;
    this.byDuckDb = byDuckDb;
    tables.putAll(base.tables());
  }

  /** As the transaction must see it: with its own writes, and none of its rivals'. */
  ModelTable table(String name) {
    return tables.getOrDefault(name, new ModelTable());
  }

  List<String> tableNames() {
    return tables.keySet().stream().filter(name -> table(name).exists).toList();
  }

  /** Takes a statement to which the lake has given this answer. */
  void add(Statement statement, Answer answer) {
    ModelTable table = table(statement.table()).copy();
    Answer expected = statement.action().apply(table);
    if (!answer.agreesWith(expected)) {
      throw new Mismatch("The statement gave %s, and not %s".formatted(answer, expected));
    }
    tables.put(statement.table(), table);
    played.add(new Played(statement, answer));
    if (statement.read() != null) {
      reads.add(statement);
    }
  }

  boolean hasSavepoint() {
    return !savepoints.isEmpty();
  }

  void savepoint() {
    savepoints.push(new Savepoint(played.size(), new TreeMap<>(tables)));
  }

  void rollbackToSavepoint() {
    Savepoint savepoint = savepoints.pop();
    played.subList(savepoint.played, played.size()).clear();
    tables.putAll(savepoint.tables);
  }

  Map<String, Effect> effects() {
    Map<String, Effect> effects = new TreeMap<>();
    played.forEach(step -> effects.computeIfAbsent(step.statement.table(), this::effectOn));
    return effects;
  }

  /**
   * The promise: run after its rivals, but without the rows that they appended blindly, the
   * transaction reads what it has read. Gives the table that this leaves.
   */
  ModelTable replay(String name, ModelTable head, List<Effect> rivals) {
    boolean changesRows = effectOn(name).changesRows();
    ModelTable table = head.copy();
    List<Version> missed =
        rivals.stream()
            .filter(rival -> changesRows && rival.appendsBlindly())
            .flatMap(rival -> rival.added().stream())
            .filter(head::has)
            .toList();
    missed.forEach(version -> table.byId.remove(version.row.id()));
    for (Played step : playedOn(name)) {
      if (changesRows || step.statement.kind().defines()) {
        Answer serial = step.statement.action().apply(table);
        if (!serial.agreesWith(step.answer)) {
          throw new Mismatch(
              "\"%s\" gave %s, but in the order of the commits it gives %s"
                  .formatted(step.statement, step.answer, serial));
        }
      }
    }
    missed.forEach(version -> table.byId.put(version.row.id(), version));
    return table;
  }

  private Effect effectOn(String name) {
    Set<Statement.Kind> kinds = EnumSet.noneOf(Statement.Kind.class);
    Set<Place> removedFrom = new HashSet<>();
    Set<Place> moved = new HashSet<>();
    for (Played step : playedOn(name)) {
      Statement.Kind kind = step.statement.kind();
      (kind.moves() ? moved : removedFrom).addAll(step.answer.places());
      if (!kind.moves() || !step.answer.places().isEmpty()) {
        kinds.add(kind);
      }
    }
    ModelTable before = base.table(name);
    return new Effect(
        kinds,
        reads.stream()
            .filter(read -> read.table().equals(name))
            .map(read -> requireNonNull(read.read()))
            .toList(),
        before.missingFrom(table(name)),
        table(name).missingFrom(before),
        removedFrom,
        moved,
        byDuckDb);
  }

  private List<Played> playedOn(String name) {
    return played.stream().filter(step -> step.statement.table().equals(name)).toList();
  }
}
