package dev.pintail.testkit.interleaving;

import static java.util.stream.Collectors.toSet;

import dev.pintail.testkit.interleaving.Statement.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The rules of conflict, for what one transaction does to one table. */
final class Rules {
  /**
   * What has happened beside the commits since a transaction began.
   *
   * @param renumbered the rows to which DuckDB's merge has given other row ids
   */
  record Upheavals(boolean cleanedUp, boolean orphansRemoved, Set<Integer> renumbered) {}

  private final Ledger ledger;
  private final long baseId;
  private final String table;
  private final ModelTable base;
  private final ModelTable head;
  private final Effect ours;
  private final List<Effect> rivals;
  private final Set<Reason> reasons = EnumSet.noneOf(Reason.class);

  private Rules(Ledger ledger, long baseId, String table, Effect ours) {
    this.ledger = ledger;
    this.baseId = baseId;
    this.table = table;
    this.base = ledger.at(baseId).table(table);
    this.head = ledger.head().table(table);
    this.ours = ours;
    this.rivals = ledger.effectsAfter(baseId, table);
  }

  /** The reasons for which a commit of these effects must or may be a conflict now. */
  static Set<Reason> judge(
      Ledger ledger, long base, Map<String, Effect> effects, Upheavals upheavals) {
    Set<Reason> reasons = EnumSet.noneOf(Reason.class);
    List<Effect> kept = effects.values().stream().filter(ours -> !ours.has(Kind.DROP)).toList();
    effects.forEach(
        (table, ours) ->
            reasons.addAll(new Rules(ledger, base, table, ours).judge(kept, upheavals)));
    if (effects.values().stream()
        .allMatch(ours -> !ours.needsSnapshot() && ours.moved().isEmpty())) {
      // Having changed nothing, it ran at its snapshot.
      reasons.clear();
    }
    return reasons;
  }

  /** {@code kept} is what the transaction does to the tables that it does not drop. */
  private Set<Reason> judge(List<Effect> kept, Upheavals upheavals) {
    if (ours.has(Kind.CREATE) || !(writes() || ours.alters() || ours.has(Kind.DROP))) {
      return reasons;
    }
    boolean isSure = ours.needsSnapshot() || ours.changesRows();
    note(isSure ? Reason.TABLE_DROPPED : Reason.TABLE_ALTERED, !head.exists);
    if (ours.has(Kind.DROP)) {
      if (!ours.reads().isEmpty() && !kept.isEmpty()) {
        judgeReadsOfDropped(kept.stream().anyMatch(Effect::changesRows), upheavals);
      }
      return reasons;
    }
    judgeDefinitions();
    judgeRows();
    judgeMoves();
    boolean reliesOnRows =
        (ours.changesRows() && !(ours.reads().isEmpty() && ours.removed().isEmpty()))
            || ours.has(Kind.SET_NOT_NULL)
            || ours.surelyMoves();
    judgeLostKnowledge(reliesOnRows, reliesOnRows || !ours.moved().isEmpty(), upheavals);
    return reasons;
  }

  /**
   * If it has copied the rows to another table, even a blind append would be lost with this one.
   */
  private void judgeReadsOfDropped(boolean mayHaveCopied, Upheavals upheavals) {
    boolean differs =
        Stream.concat(base.missingFrom(head).stream(), head.missingFrom(base).stream())
            .anyMatch(ours::hasRead);
    note(Reason.COPY_OUTDATED, mayHaveCopied && differs);
    note(
        Reason.DROPPED_TABLE_WAS_READ,
        differs
            || rivals.stream().flatMap(rival -> rival.added().stream()).anyMatch(ours::hasRead));
    judgeLostKnowledge(mayHaveCopied, true, upheavals);
  }

  private void judgeDefinitions() {
    boolean appends = !ours.added().isEmpty();
    note(Reason.DEFINITION_CHANGED, ours.alters() && !head.isDefinedLike(base));
    note(Reason.DEFINITION_CHANGED, appends && head.requiresValue && !base.requiresValue);
    boolean mindsNewColumn = ours.alters() || ours.has(Kind.CHANGE_ROWS) || ours.has(Kind.REWRITE);
    for (Effect rival : rivals) {
      note(
          Reason.TABLE_ALTERED,
          rival.alters() && (mindsNewColumn || (appends && !rival.has(Kind.ADD_COLUMN))));
    }
  }

  private void judgeRows() {
    for (Effect rival : rivals) {
      for (Version removed : rival.removed()) {
        note(Reason.SAME_ROW, ours.removed().contains(removed));
        if (ours.changesRows() && ours.hasRead(removed)) {
          note(Reason.READ_ROW_REMOVED, base.has(removed));
          note(Reason.BLIND_ROW_REWRITTEN, wasRewrittenSinceAppended(removed, rival));
        }
      }
      for (Version added : rival.added()) {
        note(
            Reason.MATCHING_ROW_ADDED,
            ours.changesRows() && !rival.appendsBlindly() && ours.hasRead(added));
        note(
            head.has(added) ? Reason.NULL_ADDED : Reason.NULL_CAME_AND_WENT,
            ours.has(Kind.SET_NOT_NULL) && Condition.NO_VALUE.matches(added.row));
      }
    }
  }

  private boolean wasRewrittenSinceAppended(Version version, Effect remover) {
    return rivals.stream()
        .takeWhile(rival -> !rival.equals(remover))
        .dropWhile(rival -> !rival.added().contains(version))
        .anyMatch(rival -> rival.has(Kind.REWRITE));
  }

  private void judgeMoves() {
    Set<Place> lasting = ours.moved().stream().filter(place -> !mayBeGone(place)).collect(toSet());
    for (Effect rival : rivals) {
      note(Reason.SAME_PLACE_MOVED, Place.surelyMeet(lasting, rival.moved()));
      note(Reason.NEAR_PLACE_MOVED, Place.mayMeet(ours.moved(), rival.moved()));
    }
  }

  /** Nothing is moved twice if expiry has taken an ended file's deletions, or a file is emptied. */
  private boolean mayBeGone(Place place) {
    return place.isDeletion()
        ? ledger.hasExpiredAfter(-1)
        : ours.has(Kind.REWRITE)
            && rivals.stream().anyMatch(rival -> rival.removedFrom().contains(place));
  }

  private void judgeLostKnowledge(
      boolean reliesOnRows, boolean mayRelyOnRows, Upheavals upheavals) {
    if (ledger.hasExpiredAfter(baseId)) {
      note(Reason.RIVAL_EXPIRED, reliesOnRows);
      note(Reason.RIVAL_EXPIRED_HARMLESSLY, mayRelyOnRows || ours.alters());
    }
    note(Reason.OWN_FILES_REMOVED, upheavals.orphansRemoved && writes());
    note(
        Reason.ROW_RENUMBERED,
        ours.removed().stream().anyMatch(gone -> upheavals.renumbered.contains(gone.row.id())));
    if (mayRelyOnRows) {
      Effect next = ledger.hasExpired(baseId) ? ledger.at(baseId + 1).effects().get(table) : null;
      note(
          Reason.BASE_EXPIRED,
          next != null
              && (!next.removed().isEmpty() || next.has(Kind.REWRITE) || next.has(Kind.FLUSH)));
      note(
          Reason.FILES_CLEANED_UP,
          upheavals.cleanedUp
              && rivals.stream()
                  .anyMatch(rival -> !rival.removed().isEmpty() || !rival.moved().isEmpty()));
    }
  }

  private boolean writes() {
    return ours.changesRows() || !ours.moved().isEmpty();
  }

  private void note(Reason reason, boolean applies) {
    if (applies) {
      reasons.add(reason);
    }
  }
}
