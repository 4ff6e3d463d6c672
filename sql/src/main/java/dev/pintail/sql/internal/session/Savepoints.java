package dev.pintail.sql.internal.session;

import dev.pintail.model.ErrorCode;
import dev.pintail.transaction.Savepoint;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The named savepoints of a session's transaction. Lakes have savepoints of their own. The engine
 * has none, so each of ours keeps the means to undo what was done there until the next was set.
 */
final class Savepoints {
  /**
   * @param undos by the folded name of a temporary table, or by "" for all other objects
   */
  private record Point(
      String name,
      Map<Transaction, Savepoint> lakes,
      boolean engineWasChanged,
      Map<String, EngineUndo> undos) {}

  private final List<Point> points = new ArrayList<>();

  /** Whether the engine's transaction holds a change of the user's. Scratch objects are none. */
  boolean engineChanged;

  /** How many rows the copies of temporary tables hold. */
  long copiedRows;

  boolean isEmpty() {
    return points.isEmpty();
  }

  void set(String name, Collection<Transaction> lakes) {
    Point point = new Point(name, new HashMap<>(), engineChanged, new HashMap<>());
    lakes.forEach(lake -> point.lakes.put(lake, lake.savepoint()));
    points.add(point);
  }

  /** A lake that is first used now was untouched at every savepoint. */
  void include(Transaction lake) {
    points.forEach(point -> point.lakes.put(lake, lake.savepoint()));
  }

  /** The position of the newest one of this name. */
  int find(String name) {
    for (int i = points.size() - 1; i >= 0; i--) {
      if (points.get(i).name.equals(name)) {
        return i;
      }
    }
    throw ErrorCode.NO_SUCH_SAVEPOINT.error("Savepoint \"%s\" does not exist.", name);
  }

  /** Ends those from this position on. The one before takes over what it needs of their undos. */
  void release(int position) {
    List<Point> released = points.subList(position, points.size());
    List<Point> ended = List.copyOf(released);
    released.clear();
    ended.stream().limit(1).forEach(first -> first.lakes.forEach(Transaction::release));
    ended.forEach(point -> point.undos.forEach(this::offer));
  }

  /** Whether the newest savepoint can do without an undo for a further change of a table. */
  boolean covers(String table) {
    return points.get(points.size() - 1).undos.containsKey(table);
  }

  /** Gives the newest savepoint an undo, unless it has no use for it. */
  void offer(String table, EngineUndo undo) {
    if (points.isEmpty()) {
      discard(undo);
      return;
    }
    Map<String, EngineUndo> undos = points.get(points.size() - 1).undos;
    EngineUndo earlier = undos.putIfAbsent(table, undo);
    if (earlier != null) {
      discard(earlier.givesWayTo(undo) ? undos.put(table, undo) : undo);
    }
  }

  /**
   * Whether going back takes a rollback of the engine's whole transaction. It fails if that would
   * lose something.
   */
  boolean needsEngineRollback(int position) {
    Map<String, EngineUndo> undos = new LinkedHashMap<>();
    for (Point point : points.subList(position, points.size())) {
      point.undos.forEach(
          (table, undo) ->
              undos.merge(table, undo, (first, next) -> first.givesWayTo(next) ? next : first));
    }
    for (EngineUndo undo : undos.values()) {
      if (undo instanceof EngineUndo.None none) {
        if (points.get(position).engineWasChanged) {
          throw ErrorCode.UNSUPPORTED.error(
              "Cannot roll back to savepoint \"%s\" past %s. DuckDB could undo that only together"
                  + " with the transaction's earlier changes outside the lake. Nothing was undone.",
              points.get(position).name, none.change());
        }
        return true;
      }
    }
    return false;
  }

  /** If it fails, calling it again finishes the work. */
  void rollbackTo(int position, boolean undoInEngine) {
    release(position + 1);
    Point point = points.get(position);
    point.lakes.forEach(Transaction::rollbackTo);
    if (undoInEngine) {
      point.undos.values().forEach(EngineUndo::run);
    }
    point.undos.values().forEach(this::discard);
    point.undos.clear();
    engineChanged = point.engineWasChanged;
  }

  private void discard(@Nullable EngineUndo undo) {
    if (undo instanceof EngineUndo.Rows rows) {
      copiedRows -= rows.count();
      rows.scope().close();
    }
  }
}
