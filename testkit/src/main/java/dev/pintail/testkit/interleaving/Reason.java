package dev.pintail.testkit.interleaving;

/** Why a commit is a conflict. For any other cause, a conflict fails the test. */
enum Reason {
  SAME_ROW(Force.DEMANDED),
  READ_ROW_REMOVED(Force.DEMANDED),
  MATCHING_ROW_ADDED(Force.DEMANDED),
  NULL_ADDED(Force.DEMANDED),
  SAME_PLACE_MOVED(Force.DEMANDED),
  RIVAL_EXPIRED(Force.DEMANDED),
  TABLE_DROPPED(Force.DEMANDED),
  DEFINITION_CHANGED(Force.DEMANDED),
  /** It has read a table, written another and dropped the first, whose rows have changed since. */
  COPY_OUTDATED(Force.DEMANDED),

  /** An ALTER on which the transaction may or may not be said to depend. */
  TABLE_ALTERED(Force.LEFT_OPEN),
  /** Short of {@link #COPY_OUTDATED}: it has written no rows, or the change was undone. */
  DROPPED_TABLE_WAS_READ(Force.LEFT_OPEN),
  /** One flushes a file's deletions and the other compacts it, or the lake names no places. */
  NEAR_PLACE_MOVED(Force.LEFT_OPEN),
  /** A rival has expired, and the definitions, or else the lack of any change, tell enough. */
  RIVAL_EXPIRED_HARMLESSLY(Force.LEFT_OPEN),
  /** DuckDB's merge has changed the id of a row that we delete. */
  ROW_RENUMBERED(Force.LEFT_OPEN),
  /** Orphan removal may have taken the transaction's own files. */
  OWN_FILES_REMOVED(Force.LEFT_OPEN),

  /** Our own snapshot has expired, and the next one may have ended files. */
  BASE_EXPIRED(Force.CONSERVATIVE),
  /** Files that the commit may have to read were cleaned up. */
  FILES_CLEANED_UP(Force.CONSERVATIVE),
  /** A matching row was appended blindly, rewritten, and then deleted. */
  BLIND_ROW_REWRITTEN(Force.CONSERVATIVE),
  /** SET NOT NULL beside a NULL that was added and deleted again. */
  NULL_CAME_AND_WENT(Force.CONSERVATIVE);

  enum Force {
    DEMANDED,
    /** The rules allow both outcomes. */
    LEFT_OPEN,
    /** The rules want a commit, but the lake no longer knows enough to be sure. */
    CONSERVATIVE
  }

  final Force force;

  Reason(Force force) {
    this.force = force;
  }
}
