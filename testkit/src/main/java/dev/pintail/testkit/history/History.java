package dev.pintail.testkit.history;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** One random history: chooses each step, runs it on the lake and the model, and checks. */
final class History {
  private static final String CONFLICT = "40001";

  private final Clients clients;
  private final Dice dice;
  private final Timeline timeline = new Timeline();
  private final Checker checker;
  private final RowSteps rows;
  private final DefinitionSteps definitions;
  private final MaintenanceSteps maintenance;
  private int stepsTaken;

  History(Clients clients, long seed) {
    this.clients = clients;
    this.dice = new Dice(seed);
    this.checker = new Checker(clients, timeline, dice);
    this.rows = new RowSteps(dice);
    this.definitions = new DefinitionSteps(dice);
    this.maintenance = new MaintenanceSteps(dice);
  }

  void run(int steps, WatchedHistory.Watcher watcher) throws SQLException {
    clients.attach();
    commit(anyClient(), maintenance.setInliningLimit());
    while (stepsTaken < steps) {
      next(anyClient());
      watcher.look();
    }
    commit(anyClient(), maintenance.removeFiles());
    checker.tableNames(anyClient());
    watcher.look();
  }

  private void next(Client client) throws SQLException {
    int choice = timeline.current().tables().isEmpty() ? 0 : dice.below(100);
    if (choice < 56) {
      commit(client, change(timeline.current()));
    } else if (choice < 70) {
      transaction(client);
    } else if (choice < 86) {
      commit(client, maintenance.flushOrCompact());
    } else if (choice < 90) {
      expire(client);
    } else if (choice < 93) {
      commit(client, maintenance.removeFiles());
    } else if (choice < 98) {
      commit(client, maintenance.setInliningLimit());
    } else {
      clients.detach();
      clients.attach();
      checker.history(client);
    }
  }

  private Step change(LakeState state) {
    return state.tables().isEmpty() || dice.percent(27)
        ? definitions.random(state)
        : rows.random(dice.pick(state.tables()));
  }

  private Step expire(Client client) throws SQLException {
    List<Long> chosen = maintenance.chooseToExpire(timeline.unexpired());
    Step step = maintenance.expire(chosen);
    timeline.expire(chosen);
    commit(client, step);
    return step;
  }

  /** Runs a step as a transaction of its own. */
  private void commit(Client client, Step step) throws SQLException {
    LakeState after = execute(client, step, timeline.current());
    boolean maintains = step.kind() == Step.Kind.MAINTENANCE;
    catchUp(client, after, maintains);
    if (maintains) {
      checker.history(client);
    } else {
      checker.committed(client, tablesOf(step, after));
    }
  }

  private LakeState execute(Client client, Step step, LakeState before) throws SQLException {
    stepsTaken++;
    long count = clients.execute(client, step.sql());
    LakeState after = step.effect().apply(before);
    if (step.countsRows()) {
      long expected =
          step.tables().stream().mapToLong(id -> after.rowsChangedSince(before, id)).sum();
      if (count != expected) {
        throw new Mismatch("The last statement counted %s rows, not %s".formatted(count, expected));
      }
    }
    return after;
  }

  /** Gives the lake's new snapshots the state that they must have. */
  private void catchUp(Client client, LakeState state, boolean maintains) throws SQLException {
    List<Long> actual = checker.snapshots(client);
    long added = actual.get(actual.size() - 1) - timeline.newest();
    boolean changed = !state.equals(timeline.current());
    if ((changed && added != 1) || (!maintains && added > 1)) {
      throw new Mismatch("The last commit made " + added + " snapshots");
    }
    for (long i = 0; i < added; i++) {
      timeline.add(state);
    }
    if (!actual.equals(timeline.unexpired())) {
      throw new Mismatch("The snapshots are %s, not %s".formatted(actual, timeline.unexpired()));
    }
  }

  private void transaction(Client client) throws SQLException {
    OpenTransaction open = new OpenTransaction(timeline.current());
    long base = timeline.newest();
    clients.execute(client, "BEGIN");
    // A transaction takes its snapshot when it first uses the lake.
    clients.execute(client, "FROM lake.current_snapshot()");
    boolean commits = dice.percent(85);
    try {
      fill(client, open);
    } catch (SQLException e) {
      // Only expiry can take a snapshot away from a transaction that reads it.
      if (timeline.unexpired().contains(base)
          || !Set.of(CONFLICT, Checker.SNAPSHOT_NOT_FOUND).contains(e.getSQLState())) {
        throw e;
      }
      clients.expectFailure();
      commits = false;
    }
    if (!commits) {
      clients.execute(client, "ROLLBACK");
    }
    LakeState after =
        commits && tryCommit(client, open)
            ? open.committedOnto(timeline.current())
            : timeline.current();
    catchUp(client, after, false);
    checker.committed(anyClient(), after.tables());
    if (open.involvesMaintenance()) {
      checker.history(client);
    }
  }

  private void fill(Client client, OpenTransaction open) throws SQLException {
    // Compaction cannot share a transaction with other changes.
    boolean compacts = dice.percent(15);
    int steps = compacts ? 1 : dice.between(1, 6);
    int rivals = compacts || dice.percent(50) ? dice.between(1, 2) : 0;
    while (steps + rivals > 0) {
      if (dice.below(steps + rivals) < rivals) {
        rivals--;
        open.addRival(rival(client.other()));
      } else {
        steps--;
        Step step;
        if (compacts) {
          step = maintenance.flushOrCompact();
        } else {
          step = dice.percent(10) ? maintenance.flush() : change(open.state());
        }
        execute(client, step, open.state());
        open.add(step);
        checker.uncommitted(client, open.state().tables());
      }
    }
  }

  private Step rival(Client client) throws SQLException {
    if (dice.percent(8)) {
      return expire(client);
    }
    Step step = dice.percent(25) ? maintenance.flushOrCompact() : change(timeline.current());
    commit(client, step);
    return step;
  }

  private boolean tryCommit(Client client, OpenTransaction open) throws SQLException {
    try {
      clients.execute(client, "COMMIT");
      return true;
    } catch (SQLException e) {
      if (!CONFLICT.equals(e.getSQLState()) || !open.mayConflict()) {
        throw e;
      }
      clients.expectFailure();
      clients.record(client, "ROLLBACK");
      return false;
    }
  }

  private static List<Table> tablesOf(Step step, LakeState state) {
    return state.tables().stream().filter(table -> step.tables().contains(table.id())).toList();
  }

  private Client anyClient() {
    return dice.percent(80) ? Client.FIRST : Client.SECOND;
  }
}
