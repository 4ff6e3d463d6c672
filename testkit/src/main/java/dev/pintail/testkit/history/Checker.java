package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Asks the lake questions, and compares its answers with the model's. */
final class Checker {
  static final String SNAPSHOT_NOT_FOUND = "72000";

  /** DuckDB takes longer to plan a larger union than to plan its parts. */
  private static final int BATCH = 8;

  private record Answer(int probe, long rowId, long key, String text) {}

  private final Clients clients;
  private final Timeline timeline;
  private final Dice dice;
  private final RowIds rowIds = new RowIds();

  Checker(Clients clients, Timeline timeline, Dice dice) {
    this.clients = clients;
    this.timeline = timeline;
    this.dice = dice;
  }

  List<Long> snapshots(Client client) throws SQLException {
    List<Long> ids = new ArrayList<>();
    clients.query(
        client, "SELECT snapshot_id FROM lake.snapshots()", row -> ids.add(row.getLong(1)));
    return ids;
  }

  /** Checks tables as an open transaction must see them. Its new rows have no lasting ids yet. */
  void uncommitted(Client client, Collection<Table> tables) throws SQLException {
    ask(client, currentProbes(tables));
  }

  /** Checks tables at the newest snapshot, and learns the ids of their new rows. */
  void committed(Client client, List<Table> tables) throws SQLException {
    for (Answer answer : ask(client, currentProbes(tables))) {
      if (answer.probe < tables.size()) {
        rowIds.learn(tables.get(answer.probe).id(), answer.key, answer.rowId);
      }
    }
  }

  /** Checks every table at every unexpired snapshot, and the change feed. */
  void history(Client client) throws SQLException {
    List<Probe> probes = new ArrayList<>();
    for (long snapshot : timeline.unexpired()) {
      for (Table table : timeline.at(snapshot).tables()) {
        Probe.Source source = Probe.Source.at(snapshot, table);
        probes.add(source.all());
        if (dice.percent(10)) {
          probes.add(
              dice.percent(70) ? source.where(Condition.random(table, dice)) : source.count());
        }
      }
    }
    long newest = timeline.newest();
    probes.addAll(feeds(timeline.intactSince(newest), newest));
    ask(client, probes);
    if (dice.percent(50)) {
      anyFeed(client);
    }
  }

  void tableNames(Client client) throws SQLException {
    ask(client, List.of(Probe.tableNames(timeline.current())));
  }

  /** A feed that expiry has touched may be refused, but it may not be wrong. */
  private void anyFeed(Client client) throws SQLException {
    long one = dice.pick(timeline.unexpired());
    long another = dice.pick(timeline.unexpired());
    long first = Math.min(one, another);
    long last = Math.max(one, another);
    try {
      ask(client, dice.some(feeds(first, last), 1));
    } catch (SQLException e) {
      if (first >= timeline.intactSince(last) || !SNAPSHOT_NOT_FOUND.equals(e.getSQLState())) {
        throw e;
      }
      clients.expectFailure();
    }
  }

  private List<Probe> feeds(long first, long last) {
    return timeline.at(last).tables().stream()
        .filter(table -> first <= last)
        .map(table -> Probe.changes(timeline, table, first, last))
        .toList();
  }

  /** The whole of each table comes first, in order. */
  private List<Probe> currentProbes(Collection<Table> tables) {
    List<Probe> probes = new ArrayList<>();
    tables.forEach(table -> probes.add(Probe.Source.current(table).all()));
    for (Table table : tables) {
      Probe.Source source = Probe.Source.current(table);
      if (dice.percent(60)) {
        probes.add(dice.percent(75) ? source.where(Condition.random(table, dice)) : source.count());
      }
    }
    return probes;
  }

  private List<Answer> ask(Client client, List<Probe> probes) throws SQLException {
    List<Answer> answers = new ArrayList<>();
    for (int first = 0; first < probes.size(); first += BATCH) {
      clients.query(
          client,
          IntStream.range(first, Math.min(first + BATCH, probes.size()))
              .mapToObj(i -> probes.get(i).labelled(i))
              .collect(joining(" UNION ALL ")),
          row ->
              answers.add(
                  new Answer(row.getInt(1), row.getLong(2), row.getLong(3), row.getString(4))));
    }
    for (int i = 0; i < probes.size(); i++) {
      int index = i;
      try {
        compare(probes.get(i), answers.stream().filter(answer -> answer.probe == index).toList());
      } catch (Mismatch e) {
        clients.record(client, probes.get(i).sql());
        throw e;
      }
    }
    return answers;
  }

  private void compare(Probe probe, List<Answer> answers) {
    List<String> missing = new ArrayList<>(probe.expected());
    List<String> unexpected = new ArrayList<>();
    for (Answer answer : answers) {
      if (!missing.remove(answer.text)) {
        unexpected.add(answer.text);
      }
    }
    if (!missing.isEmpty() || !unexpected.isEmpty()) {
      throw new Mismatch(
          "The last query lacks %s and should not give %s".formatted(missing, unexpected));
    }
    answers.forEach(answer -> rowIds.check(answer.key, answer.rowId));
  }
}
