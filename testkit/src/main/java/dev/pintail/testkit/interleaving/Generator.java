package dev.pintail.testkit.interleaving;

import dev.pintail.testkit.history.Dice;
import dev.pintail.testkit.interleaving.Statement.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes up statements. Most are narrow, so that many transactions can commit beside others. */
final class Generator {
  private static final int KEYS = 60;
  private static final int GROUPS = 3;
  private static final int VALUES = 8;

  private final Dice dice;
  private final boolean knowsRows;

  /** Each insert's rows, which may still be all that a file holds. */
  private final List<Condition> batches = new ArrayList<>();

  /** {@code knowsRows} is whether the lake has {@link Statements#deleteKnown}. */
  Generator(Dice dice, boolean knowsRows) {
    this.dice = dice;
    this.knowsRows = knowsRows;
  }

  /** Anything but a compaction, which cannot share a transaction. */
  Statement any(Draft draft, String name) {
    ModelTable table = draft.table(name);
    int choice = table.byId.size() < 5 && dice.percent(60) ? 0 : dice.below(100);
    if (choice < 24) {
      return insert(name, table, dice.percent(50) ? dice.between(1, 2) : dice.between(3, 8));
    } else if (choice < 32) {
      Condition where = condition(table);
      return new Statement(Kind.SELECT, name, where, "select " + where, on -> on.select(where));
    } else if (choice < 52) {
      return delete(name, condition(table));
    } else if (choice < 58) {
      return deleteKnown(draft, name);
    } else if (choice < 78) {
      return update(name, table);
    } else if (choice < 86) {
      return upsert(name, table);
    } else if (choice < 90) {
      Row row = newRow(table, contestedKey());
      Condition key = Condition.keysOf(List.of(row));
      return new Statement(
          Kind.INSERT, name, key, "insert if absent " + row, on -> on.insertIfAbsent(row));
    }
    return choice < 96 ? maintain(name, Statements.Move.FLUSH) : define(draft, name);
  }

  Statement insert(String name, ModelTable table, int count) {
    int first = dice.below(KEYS);
    List<Row> rows = IntStream.range(first, first + count).mapToObj(k -> newRow(table, k)).toList();
    batches.add(Condition.between(Row.ID, rows.get(0).id(), rows.get(count - 1).id()));
    return new Statement(Kind.INSERT, name, null, "insert " + rows, on -> on.insert(rows));
  }

  Statement maintain(String name, Statements.Move step) {
    Kind kind =
        switch (step) {
          case FLUSH -> Kind.FLUSH;
          case MERGE -> Kind.MERGE;
          case REWRITE -> Kind.REWRITE;
        };
    return new Statement(kind, name, null, step.toString(), on -> on.maintain(step));
  }

  static Statement create(String name) {
    return Statement.defining(Kind.CREATE, name, "create", Statements::create);
  }

  static Statement drop(String name) {
    return Statement.defining(Kind.DROP, name, "drop", Statements::drop);
  }

  static Statement partition(String name, boolean byGroup) {
    return Statement.defining(
        Kind.OTHER_ALTER, name, "partition: " + byGroup, on -> on.partition(byGroup));
  }

  private static Statement delete(String name, Condition where) {
    return new Statement(Kind.CHANGE_ROWS, name, where, "delete " + where, on -> on.delete(where));
  }

  private Statement deleteKnown(Draft draft, String name) {
    List<Integer> committed =
        draft.base.table(name).byId.values().stream()
            .filter(draft.table(name)::has)
            .map(version -> version.row.id())
            .toList();
    if (!knowsRows || committed.isEmpty()) {
      return delete(name, condition(draft.table(name)));
    }
    Condition ids = Condition.in(Row.ID, dice.some(committed, 4));
    return new Statement(
        Kind.CHANGE_ROWS, name, null, "delete known " + ids, on -> on.deleteKnown(ids));
  }

  private Statement update(String name, ModelTable table) {
    Condition where = condition(table);
    Assignment set =
        switch (dice.below(7)) {
          case 0 ->
              new Assignment(Row.KEY, false, dice.percent(50) ? contestedKey() : dice.below(KEYS));
          case 1 -> new Assignment(Row.GROUP, false, dice.below(GROUPS));
          case 2 -> new Assignment(Row.VALUE, false, value(table));
          case 3 -> new Assignment(table.width - 1, false, dice.below(VALUES));
          case 4 -> new Assignment(Row.VALUE, true, 0);
          default -> new Assignment(Row.VALUE, true, 1);
        };
    return new Statement(
        Kind.CHANGE_ROWS,
        name,
        where,
        "update " + set + " where " + where,
        on -> on.update(where, set));
  }

  private Statement upsert(String name, ModelTable table) {
    List<Row> rows =
        IntStream.generate(() -> dice.percent(50) ? contestedKey() : dice.below(KEYS))
            .limit(dice.between(1, 4))
            .distinct()
            .mapToObj(key -> newRow(table, key))
            .toList();
    return new Statement(
        Kind.CHANGE_ROWS, name, Condition.keysOf(rows), "upsert " + rows, on -> on.upsert(rows));
  }

  /** A transaction alters a table at most once, so that nothing cancels out. */
  private Statement define(Draft draft, String name) {
    ModelTable table = draft.table(name);
    int choice = dice.below(100);
    if (choice < 8 || !table.isDefinedLike(draft.base.table(name))) {
      return drop(name);
    } else if (choice < 40) {
      int column = table.width;
      return Statement.defining(Kind.ADD_COLUMN, name, "add column", on -> on.addColumn(column));
    } else if (choice < 50) {
      return partition(name, !table.partitioned);
    } else if (table.requiresValue) {
      return Statement.defining(
          Kind.OTHER_ALTER, name, "drop not null", on -> on.requireValue(false));
    }
    return table.rows(Condition.NO_VALUE).isEmpty()
        ? Statement.defining(Kind.SET_NOT_NULL, name, "set not null", on -> on.requireValue(true))
        : delete(name, Condition.NO_VALUE);
  }

  private Condition condition(ModelTable table) {
    int choice = table.byId.isEmpty() ? dice.between(75, 99) : dice.below(100);
    List<Row> rows = table.rows(Condition.ALL);
    if (choice < 35) {
      return Condition.in(Row.ID, dice.some(rows, 2).stream().map(Row::id).toList());
    } else if (choice < 52) {
      int id = dice.pick(rows).id();
      return Condition.between(Row.ID, id, id + dice.between(1, 3));
    } else if (choice < 60) {
      return dice.pick(batches);
    } else if (choice < 75) {
      int key = dice.pick(rows).key();
      return Condition.between(Row.KEY, key, key + dice.below(6));
    } else if (choice < 85) {
      return Condition.in(Row.KEY, List.of(contestedKey()));
    } else if (choice < 89) {
      return Condition.in(Row.GROUP, List.of(dice.below(GROUPS)));
    } else if (choice < 95) {
      return Condition.in(table.width - 1, List.of(dice.below(VALUES)));
    }
    return choice < 98 ? Condition.NO_VALUE : Condition.ALL;
  }

  /** One of a few that no plain insert has, so that transactions race to be the first. */
  private int contestedKey() {
    return 2 * KEYS + dice.below(4);
  }

  private Row newRow(ModelTable table, int key) {
    List<@Nullable Integer> cells = new ArrayList<>();
    Collections.addAll(cells, dice.newId(), key, key / 5 % GROUPS);
    cells.add(value(table));
    while (cells.size() < table.width) {
      cells.add(dice.below(VALUES));
    }
    return new Row(cells);
  }

  private @Nullable Integer value(ModelTable table) {
    return !table.requiresValue && dice.percent(6) ? null : dice.below(VALUES);
  }
}
