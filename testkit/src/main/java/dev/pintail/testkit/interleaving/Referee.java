package dev.pintail.testkit.interleaving;

import dev.pintail.testkit.history.Dice;
import dev.pintail.testkit.history.Mismatch;
import dev.pintail.testkit.interleaving.Tally.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Does each step on the lake and on the model, and fails where they part. */
final class Referee {
  /** A transaction that has begun. */
  static final class Player {
    final String name;
    final int site;
    final Subject.Session session;
    final Draft draft;
    private final Set<Integer> renumbered = new TreeSet<>();
    private boolean sawCleanup;
    private boolean sawOrphanRemoval;

    private Player(String name, int site, Subject.Session session, Draft draft) {
      this.name = name;
      this.site = site;
      this.session = session;
      this.draft = draft;
    }
  }

  /** What has disturbed a step. It is asked once, when the step has ended. */
  interface Trouble {
    Trouble NONE = () -> false;

    /** Gives whether a call has failed. */
    boolean end();
  }

  final Ledger ledger;
  final Audit audit;
  private final Subject lake;
  private final Dice dice;
  private final Tally tally;
  private final List<String> script;
  private final List<Player> open = new ArrayList<>();
  private int begun;
  private boolean metFault;

  Referee(Subject lake, Dice dice, Tally tally, List<String> script) {
    this.lake = lake;
    this.dice = dice;
    this.tally = tally;
    this.script = script;
    this.ledger = new Ledger(lake.newestSnapshot(0));
    this.audit = new Audit(lake, ledger);
  }

  List<Player> open() {
    return List.copyOf(open);
  }

  Player begin(int site, boolean asDuckDb) {
    Subject.Session session =
        asDuckDb ? ((Subject.Exposed) lake).beginAsDuckDb(site) : lake.begin(site);
    String name = (asDuckDb ? "DuckDB" : "T") + ++begun;
    Player player = new Player(name, site, session, new Draft(ledger.head(), asDuckDb));
    open.add(player);
    note(player, "begins at snapshot " + ledger.head().id() + ", site " + site);
    return player;
  }

  /** Gives false if the statement had cause to fail, and the transaction has been rolled back. */
  boolean run(Player player, Statement statement, Trouble trouble) {
    note(player, statement.toString());
    Answer answer;
    try {
      answer = statement.action().apply(player.session.on(statement.table()));
    } catch (Refusal refusal) {
      boolean lostSnapshot = refusal.isAboutExpiry() && ledger.hasExpired(player.draft.base.id());
      if (!(hasFailed(trouble) || lostSnapshot || player.sawCleanup || player.sawOrphanRemoval)) {
        throw refusal;
      }
      note(player, "fails: " + refusal.getMessage());
      rollback(player);
      return false;
    }
    hasFailed(trouble);
    player.draft.add(statement, answer);
    return true;
  }

  void savepoint(Player player) {
    note(player, "sets a savepoint");
    player.session.savepoint();
    player.draft.savepoint();
  }

  void rollbackToSavepoint(Player player) {
    note(player, "goes back to its savepoint");
    player.session.rollbackToSavepoint();
    player.draft.rollbackToSavepoint();
  }

  void rollback(Player player) {
    note(player, "rolls back");
    open.remove(player);
    player.session.close();
  }

  void commit(Player player, Trouble trouble) {
    note(player, "commits");
    long headBefore = ledger.head().id();
    Refusal refusal = null;
    try {
      player.session.commit();
    } catch (Refusal e) {
      refusal = e;
    }
    boolean failed = hasFailed(trouble);
    open.remove(player);
    player.session.close();
    long newest = lake.newestSnapshot(player.site);
    boolean madeSnapshot = newest > ledger.head().id();
    note(player, refusal == null ? "ends at snapshot " + newest : "fails: " + refusal.getMessage());
    Map<String, Effect> effects = player.draft.effects();
    Set<Reason> reasons =
        Rules.judge(
            ledger,
            player.draft.base.id(),
            effects,
            new Rules.Upheavals(player.sawCleanup, player.sawOrphanRemoval, player.renumbered));
    if (refusal != null && !(failed && refusal.leavesCommitInDoubt())) {
      if (madeSnapshot) {
        throw new Mismatch("The commit failed, but made a snapshot");
      } else if (refusal.isConflict()) {
        if (reasons.isEmpty()) {
          throw new Mismatch("The rules allow no conflict, but: " + refusal.getMessage());
        }
        tally.addConflict(reasons.iterator().next());
      } else if (!failed && !player.sawOrphanRemoval) {
        throw refusal;
      }
    } else if (madeSnapshot) {
      reasons.removeIf(reason -> reason.force != Reason.Force.DEMANDED);
      if (!reasons.isEmpty()) {
        throw new Mismatch("The rules demand a conflict: " + reasons);
      }
      tally.add(Event.COMMITTED_DESPITE_FAULT, failed);
      tally.add(Event.OVERTAKEN_WHILE_COMMITTING, ledger.head().id() > headBefore);
      enter(player, effects, newest);
    } else if (refusal == null && effects.values().stream().anyMatch(Effect::needsSnapshot)) {
      throw new Mismatch("The commit succeeded, but made no snapshot");
    }
  }

  /** Adds a commit to the ledger, and looks at the tables that it has touched. */
  private void enter(Player player, Map<String, Effect> effects, long id) {
    Ledger.Entry head = ledger.head();
    Map<String, ModelTable> tables = new TreeMap<>(head.tables());
    Map<String, Effect> committed = new TreeMap<>();
    effects.forEach(
        (name, ours) -> {
          List<Effect> rivals = ledger.effectsAfter(player.draft.base.id(), name);
          ModelTable after = player.draft.replay(name, head.table(name), rivals);
          tables.put(name, after);
          committed.put(name, ours.adding(after.missingFrom(head.table(name))));
          countPaths(ours, rivals);
        });
    tally.add(Event.COMMIT, true);
    tally.add(Event.PADDED, id > head.id() + 1);
    ledger.add(new Ledger.Entry(id, tables, committed));
    int site = dice.percent(80) ? player.site : dice.below(Subject.SITES);
    effects.forEach(
        (name, ours) -> {
          if (ours.byDuckDb() && ours.has(Statement.Kind.MERGE)) {
            Set<Integer> renumbered = audit.acceptRenumbering(site, name);
            open.forEach(other -> other.renumbered.addAll(renumbered));
          }
          if (ledger.head().table(name).exists) {
            audit.checkNewest(site, name);
            if (head.id() > player.draft.base.id()) {
              audit.checkCount(site, name);
            }
          }
        });
  }

  private void countPaths(Effect ours, List<Effect> rivals) {
    boolean relies = !ours.removed().isEmpty() || !ours.moved().isEmpty();
    tally.add(Event.REBASED, relies && rivals.stream().anyMatch(Effect::needsSnapshot));
    tally.add(
        Event.FOLLOWED_MOVED_ROWS,
        rivals.stream().anyMatch(rival -> Place.surelyMeet(ours.removedFrom(), rival.moved())));
    tally.add(
        Event.CARRIED_DELETES,
        rivals.stream().anyMatch(rival -> Place.surelyMeet(ours.moved(), rival.removedFrom())));
  }

  void expire(int site, List<Long> ids) {
    script.add("expire " + ids);
    lake.expire(site, ids);
    ledger.expire(ids);
  }

  void cleanUp(int site) {
    script.add("clean up");
    boolean any = !lake.cleanUp(site).isEmpty();
    open.forEach(player -> player.sawCleanup |= any);
  }

  void deleteOrphans(int site) {
    script.add("delete orphans");
    List<String> orphans = lake.deleteOrphans(site);
    if (open.isEmpty() && !metFault) {
      Audit.requireEqual("The list of orphans", orphans, List.of());
    }
    open.forEach(player -> player.sawOrphanRemoval |= !orphans.isEmpty());
  }

  private boolean hasFailed(Trouble trouble) {
    boolean failed = trouble.end();
    tally.add(Event.FAULT, failed);
    metFault |= failed;
    return failed;
  }

  private void note(Player player, String step) {
    script.add(player.name + " " + step);
  }
}
