package dev.pintail.scan;

import dev.pintail.internal.catalog.store.ObjectNames.Naming;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in one table's change feed. It names the table by its UUID, so that it fits no other
 * table of the same name.
 *
 * @param snapshot the last whose changes have been read
 * @param time that snapshot's, if known. A restored catalog gives its ids out again
 */
public record FeedCursor(UUID table, long snapshot, @Nullable Instant time) {
  private static final long NOTHING = -1;

  /**
   * The changes after a cursor, up to the snapshot {@code last}. There may be none.
   *
   * @param opening if present, its rows come first, as inserts
   */
  public record Span(
      History.Version last,
      Table table,
      History.ChangeFeed feed,
      History.@Nullable Version opening) {
    /** From the snapshot {@code first} up to a version, in the table that has this name there. */
    public static Span of(long first, History.Version last, TableName name) {
      Table table = last.table(name);
      return new Span(last, table, last.changesSince(first, table), null);
    }

    /** False only if there are none. */
    public boolean mayHaveChanges() {
      return opening != null
          || Stream.of(RowSelection.Kind.INSERTED, RowSelection.Kind.DELETED)
              .anyMatch(side -> feed.plan(side, Filter.all()).maxRows() > 0);
    }

    /** Where a reader is once it has read them. */
    public FeedCursor end() {
      return new FeedCursor(table.uuid(), last.snapshot().id(), last.snapshot().time());
    }
  }

  /** For a reader that has no row yet of the table that has this name now. */
  public static FeedCursor start(History history, TableName name) {
    return new FeedCursor(history.at(history.newest()).table(name).uuid(), NOTHING, null);
  }

  public boolean hasReadNothing() {
    return snapshot == NOTHING;
  }

  /** After a snapshot, in the table that had this name then, or else has it now. */
  public static FeedCursor after(History history, TableName name, long snapshot) {
    if (snapshot < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("A snapshot's id cannot be negative.");
    }
    Optional<Naming> then =
        history.log().names().all().stream()
            .filter(naming -> naming.isTable(name))
            .filter(naming -> Snapshot.isVisible(naming.begin(), naming.end(), snapshot))
            .findFirst();
    if (then.isPresent()) {
      return new FeedCursor(then.get().uuid(), snapshot, null);
    }
    // Expiry forgets a table whose last snapshot this was, and it may have had the name.
    if (!history.has(snapshot)
        && history.snapshots(snapshot + 1, snapshot + 1).stream()
            .anyMatch(info -> !info.changes().values(ChangeKind.DROPPED_TABLE).isEmpty())) {
      throw gap(name, snapshot, null);
    }
    return new FeedCursor(history.at(history.newest()).table(name).uuid(), snapshot, null);
  }

  /**
   * What has been committed since, for as long as the table had this name.
   *
   * @throws LakeException if expiry has taken some of it, or if the table has lost the name and all
   *     before that has been read
   */
  public Span next(History history, TableName name) {
    if (snapshot > history.newest()) {
      throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
          "The cursor is at snapshot %s, but the lake's newest is %s.", snapshot, history.newest());
    }
    if (time != null
        && history.snapshots(snapshot, snapshot).stream()
            .anyMatch(info -> !info.snapshot().time().equals(time))) {
      throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
          "The cursor is at a snapshot %s that the lake has lost, as its catalog was restored."
              + " Start anew, without a cursor: that gives all the rows again, as inserts.",
          snapshot);
    }
    List<Naming> namings =
        history.log().names().all().stream().filter(naming -> naming.uuid().equals(table)).toList();
    Naming naming =
        namings.stream()
            .filter(candidate -> candidate.isTable(name))
            .reduce((earlier, later) -> later)
            .orElseThrow(() -> otherTable(name, namings));
    if (naming.end() <= history.newest() && naming.end() <= snapshot + 1) {
      throw ended(name, naming.end(), namings.get(namings.size() - 1));
    }
    try {
      History.Version last = history.at(Math.min(history.newest(), naming.end() - 1));
      Table found = last.table(name);
      if (!hasReadNothing()) {
        return new Span(last, found, last.changesSince(snapshot + 1, found), null);
      }
      long first = Math.max(namings.get(0).begin(), history.startOfRunTo(last.snapshot().id()));
      return new Span(last, found, last.changesSince(first + 1, found), history.at(first));
    } catch (LakeException e) {
      throw e.code() == ErrorCode.SNAPSHOT_NOT_FOUND ? gap(name, snapshot, e) : e;
    }
  }

  private static LakeException gap(TableName name, long snapshot, @Nullable LakeException cause) {
    return ErrorCode.SNAPSHOT_NOT_FOUND.error(
        cause,
        "The changes to \"%s\" after snapshot %s have a gap, because snapshots have expired. Start"
            + " anew, without a cursor: that gives all the rows again, as inserts.",
        name,
        snapshot);
  }

  private static LakeException otherTable(TableName name, List<Naming> namings) {
    return ErrorCode.NOT_FOUND.error(
        "The cursor is not for \"%s\", but for %s.",
        name,
        namings.isEmpty()
            ? "a table of another lake, or one that was dropped and has expired"
            : Names.quote(namings.get(namings.size() - 1).fullName()));
  }

  private static LakeException ended(TableName name, long snapshot, Naming latest) {
    return ErrorCode.NOT_FOUND.error(
        latest.end() == snapshot
            ? "Table \"%s\" was dropped or replaced in snapshot %s, so its changes end there. A new table of that name needs a new cursor."
                .formatted(name, snapshot)
            : "Table \"%s\" was renamed in snapshot %s. Its changes go on under the name \"%s\"."
                .formatted(name, snapshot, latest.fullName()));
  }
}
