package dev.pintail.testkit.interleaving;

import static java.util.Objects.requireNonNull;

import dev.pintail.testkit.history.Dice;
import dev.pintail.testkit.interleaving.Referee.Player;
import dev.pintail.testkit.interleaving.Referee.Trouble;
import dev.pintail.testkit.interleaving.Statements.Move;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the steps of one history. It finds the lake with one empty snapshot, and leaves it so.
 */
final class Interleaving {
  private static final int STEPS = Integer.getInteger("interleavings.steps", 30);
  private static final int MAX_OPEN = 4;

  private final Subject lake;
  private final Subject.@Nullable Exposed exposed;
  private final Dice dice;
  private final Generator generator;
  private final Referee referee;
  private final Ledger ledger;
  private final List<String> script;

  /** How many more statements each open transaction runs. */
  private final Map<Player, Integer> remaining = new HashMap<>();

  /** Expiry and cleanup excuse conflicts, so many histories go without. */
  private final boolean removes;

  private int tablesCreated;

  Interleaving(Subject lake, long seed, Tally tally, List<String> script) {
    this.lake = lake;
    this.exposed = lake instanceof Subject.Exposed reachable ? reachable : null;
    this.dice = new Dice(seed);
    this.generator = new Generator(dice, exposed != null);
    this.referee = new Referee(lake, dice, tally, script);
    this.ledger = referee.ledger;
    this.script = script;
    this.removes = dice.percent(45);
  }

  void run() {
    setInliningLimit();
    for (int step = 0; step < STEPS; step++) {
      createMissingTables();
      next();
    }
    while (!referee.open().isEmpty()) {
      commit(dice.pick(referee.open()));
    }
    int site = anySite();
    referee.audit.checkSnapshots(site, ledger.unexpired());
    referee.audit.checkFeeds(site);
    referee.audit.checkFormat();
    clear(site);
  }

  private void next() {
    int choice = dice.below(100);
    List<Player> open = referee.open();
    if (choice < 20) {
      commitAlone(anySite());
    } else if (choice < 26 && removes) {
      remove(anySite());
    } else if (choice < 27) {
      if (dice.percent(15)) {
        setInliningLimit();
      }
    } else if (open.size() < (choice < 65 ? MAX_OPEN : 1)) {
      begin();
    } else {
      proceed(dice.pick(open));
    }
  }

  private void begin() {
    Player player = referee.begin(anySite(), false);
    if (dice.percent(30)) {
      remaining.put(player, 0);
      maintain(player);
    } else {
      remaining.put(player, dice.percent(50) ? 1 : dice.between(2, 5));
      // One that has not looked at a table yet finds it as its rivals have left it.
      if (dice.percent(80)) {
        proceed(player);
      }
    }
  }

  private void maintain(Player player) {
    if (dice.percent(15)) {
      commitAlone(anySite());
    }
    Statement step = generator.maintain(anyTable(player), dice.pick(List.of(Move.values())));
    referee.run(player, step, Trouble.NONE);
  }

  private void proceed(Player player) {
    int left = remaining.merge(player, -1, Integer::sum);
    if (left < 0 || player.draft.tableNames().isEmpty()) {
      if (dice.percent(4)) {
        referee.rollback(player);
      } else {
        commit(player);
      }
      return;
    }
    if (player.draft.hasSavepoint() && dice.percent(50)) {
      referee.rollbackToSavepoint(player);
    } else if (left > 0 && dice.percent(25)) {
      referee.savepoint(player);
    }
    Statement statement = generator.any(player.draft, anyTable(player));
    referee.run(player, statement, exposed != null && dice.percent(2) ? fault() : Trouble.NONE);
  }

  private void commit(Player player) {
    int choice = exposed == null ? 100 : dice.below(100);
    referee.commit(
        player, choice < 35 ? intruders(player.site) : choice < 47 ? fault() : Trouble.NONE);
  }

  /** DuckDB judges its own commits by table, so it only ever runs alone. */
  private void commitAlone(int site) {
    if (ledger.head().tableNames().isEmpty()) {
      return;
    }
    Player player = referee.begin(site, exposed != null && dice.percent(20));
    String table = anyTable(player);
    Statement statement =
        dice.percent(40)
            ? generator.maintain(table, dice.pick(List.of(Move.values())))
            : generator.any(player.draft, table);
    if (referee.run(player, statement, Trouble.NONE)) {
      referee.commit(player, Trouble.NONE);
    }
  }

  private Trouble fault() {
    Fault.Kind kind = dice.pick(List.of(Fault.Kind.values()));
    int calls =
        switch (kind) {
          case STORAGE -> 5;
          case CONNECTION -> 25;
          case COMMIT -> 1;
        };
    Fault fault = new Fault(kind, dice.below(calls), dice.percent(60));
    script.add("next: " + fault);
    requireNonNull(exposed).arm(fault);
    return requireNonNull(exposed)::calmDown;
  }

  /** They share the committer's site and thread, and so do not wait if it has taken a turn. */
  private Trouble intruders(int site) {
    Deque<Integer> byCall = new ArrayDeque<>();
    for (int left = dice.between(1, 4); left > 0; ) {
      int count = dice.percent(45) ? 0 : dice.between(1, 2);
      byCall.add(count);
      left -= count;
    }
    requireNonNull(exposed)
        .interruptWith(
            () -> {
              for (int count = byCall.isEmpty() ? 0 : byCall.remove(); count > 0; count--) {
                if (removes && dice.percent(15)) {
                  remove(site);
                } else {
                  commitAlone(site);
                }
              }
            });
    return requireNonNull(exposed)::calmDown;
  }

  private void remove(int site) {
    int choice = dice.below(100);
    List<Long> all = ledger.unexpired();
    List<Long> older = all.subList(0, all.size() - 1);
    if (choice < 50 && !older.isEmpty()) {
      List<Long> chosen =
          dice.percent(70) ? older.subList(0, dice.between(1, older.size())) : dice.some(older, 3);
      referee.audit.checkSnapshots(site, dice.some(chosen, 3));
      referee.audit.checkFeeds(site);
      referee.expire(site, chosen);
    } else if (choice < 88) {
      referee.cleanUp(site);
    } else {
      referee.deleteOrphans(site);
    }
  }

  private void createMissingTables() {
    while (ledger.head().tableNames().size() < 2) {
      String name = "t" + ++tablesCreated;
      Player player = referee.begin(anySite(), false);
      referee.run(player, Generator.create(name), Trouble.NONE);
      if (dice.percent(30)) {
        referee.run(player, Generator.partition(name, true), Trouble.NONE);
      }
      for (int batches = ledger.head().tableNames().isEmpty() ? 3 : 1; batches > 0; batches--) {
        Statement insert = generator.insert(name, player.draft.table(name), dice.between(1, 8));
        referee.run(player, insert, Trouble.NONE);
      }
      referee.commit(player, Trouble.NONE);
    }
  }

  private void clear(int site) {
    Player player = referee.begin(site, false);
    ledger
        .head()
        .tableNames()
        .forEach(name -> referee.run(player, Generator.drop(name), Trouble.NONE));
    referee.commit(player, Trouble.NONE);
    List<Long> all = ledger.unexpired();
    if (all.size() > 1) {
      referee.expire(site, all.subList(0, all.size() - 1));
    }
    referee.cleanUp(site);
    referee.deleteOrphans(site);
  }

  private void setInliningLimit() {
    int limit = dice.pick(List.of(0, 0, 1, 2, 3, 10));
    script.add("inline up to " + limit + " rows");
    lake.setInliningLimit(limit);
  }

  /** Mostly the same one, so that transactions meet. */
  private String anyTable(Player player) {
    List<String> names = player.draft.tableNames();
    return dice.percent(75) ? names.get(0) : dice.pick(names);
  }

  private int anySite() {
    return dice.below(Subject.SITES);
  }
}
