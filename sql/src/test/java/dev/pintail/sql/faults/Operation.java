package dev.pintail.sql.faults;

import dev.pintail.sql.faults.Step.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.stream.LongStream;

/** The kinds of commit and of maintenance. No change to rows could be repeated unnoticed. */
@SuppressWarnings(
    "ImmutableEnumChecker") // It cannot see that the functions and lists never change.
enum Operation {
  INSERT_INLINED(lake -> insert(lake, "a", 2)),
  /** After a few small appends, PostgreSQL commits the next in one request. */
  INSERT_ONCE_MORE(lake -> insert(lake, "a", 2), INSERT_INLINED, INSERT_INLINED, INSERT_INLINED),
  INSERT_FILE(lake -> insert(lake, "a", 16)),
  DELETE_INLINED_ROW(lake -> deleteLast(lake, 1), INSERT_INLINED),
  DELETE_FEW(lake -> deleteLast(lake, 2), INSERT_FILE),
  DELETE_MANY(lake -> deleteLast(lake, 12), INSERT_FILE),
  /** The second delete file of a data file is written during the commit. */
  DELETE_AGAIN(lake -> deleteLast(lake, 2), DELETE_MANY),
  UPDATE_FEW(lake -> updateLast(lake, 2), INSERT_INLINED),
  UPDATE_MANY(lake -> updateLast(lake, 12), INSERT_FILE),
  CREATE_OR_DROP(Operation::createOrDrop),
  ALTER(Operation::alter),
  TRANSACTION(Operation::changeSeveralTables, INSERT_FILE),
  FLUSH(call("flush_inlined_data('lake')", Effect.ADDS_ONE), DELETE_FEW, DELETE_INLINED_ROW),
  MERGE(call("merge_adjacent_files('lake')", Effect.ADDS_ONE), INSERT_FILE, INSERT_FILE),
  REWRITE(
      call("rewrite_data_files('lake', delete_threshold => 0.5)", Effect.ADDS_ONE), DELETE_MANY),
  EXPIRE(
      call("expire_snapshots('lake', older_than => '2999-01-01')", Effect.LEAVES_ONLY_THE_NEWEST),
      DELETE_INLINED_ROW),
  CLEAN_UP(call("cleanup_old_files('lake', cleanup_all => true)", Effect.NONE), MERGE),
  REMOVE_ORPHANS(call("delete_orphaned_files('lake', cleanup_all => true)", Effect.NONE)),
  CHECKPOINT(
      lake -> new Step(List.of("CHECKPOINT lake"), lake, Effect.ANY),
      INSERT_INLINED,
      INSERT_FILE,
      DELETE_MANY);

  private final Function<Contents, Step> planner;
  private final List<Operation> groundwork;

  Operation(Function<Contents, Step> planner, Operation... groundwork) {
    this.planner = planner;
    this.groundwork = List.of(groundwork);
  }

  Step plan(Contents lake) {
    return planner.apply(lake);
  }

  /** What must run first for this operation to have work to do. */
  List<Operation> groundwork() {
    return groundwork;
  }

  private static Function<Contents, Step> call(String function, Effect effect) {
    return lake -> new Step(List.of("CALL ducklake_" + function), lake, effect);
  }

  private static Step insert(Contents lake, String table, int count) {
    NavigableMap<Long, Long> old = lake.table(table).rows();
    long first = old.isEmpty() ? 0 : old.lastKey() + 1;
    List<Long> ids = LongStream.range(first, first + count).boxed().toList();
    return Step.commit(
        "INSERT INTO %s (id, v) VALUES %s"
            .formatted(table, String.join(", ", ids.stream().map("(%d, 0)"::formatted).toList())),
        lake.editRows(table, rows -> ids.forEach(id -> rows.put(id, 0L))));
  }

  private static Step deleteLast(Contents lake, int count) {
    long first = lake.table("a").rows().lastKey() - count + 1;
    return Step.commit(
        "DELETE FROM a WHERE id >= " + first,
        lake.editRows("a", rows -> rows.tailMap(first).clear()));
  }

  private static Step updateLast(Contents lake, int count) {
    long first = lake.table("a").rows().lastKey() - count + 1;
    return Step.commit(
        "UPDATE a SET v = v + 1 WHERE id >= " + first,
        lake.editRows("a", rows -> rows.tailMap(first).replaceAll((id, v) -> v + 1)));
  }

  private static Step createOrDrop(Contents lake) {
    return lake.tables().containsKey("c")
        ? Step.commit("DROP TABLE c", lake.without("c"))
        : Step.commit(
            "CREATE TABLE c AS SELECT range AS id, 0 AS v FROM range(12)",
            insert(lake.with("c", Contents.Table.EMPTY), "c", 12).after());
  }

  private static Step alter(Contents lake) {
    Contents.Table table = lake.table("a");
    return Step.commit(
        table.wide() ? "ALTER TABLE a DROP COLUMN w" : "ALTER TABLE a ADD COLUMN w INT DEFAULT 7",
        lake.with("a", new Contents.Table(!table.wide(), table.rows())));
  }

  private static Step changeSeveralTables(Contents lake) {
    List<Function<Contents, Step>> parts =
        List.of(
            now -> deleteLast(now, 12),
            now -> insert(now, "b", 12),
            now -> insert(now, "b", 1),
            Operation::createOrDrop);
    List<String> statements = new ArrayList<>(List.of("BEGIN"));
    Contents after = lake;
    for (Function<Contents, Step> part : parts) {
      Step step = part.apply(after);
      statements.addAll(step.statements());
      after = step.after();
    }
    statements.add("COMMIT");
    return new Step(statements, after, Effect.ADDS_ONE);
  }
}
