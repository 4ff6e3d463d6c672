package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.Lake;
import dev.pintail.engine.Engine;
import dev.pintail.engine.Expression;
import dev.pintail.engine.Merge;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.transaction.Transaction;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each change is made to one table in SQL, and to its twin through the Java API. */
class JavaWritesTest {
  private static final TableName TWIN = TableName.of("by_java");
  private static final List<String> ID_AND_N = List.of("id", "n");

  private static ScratchLake sql;
  private static Lake lake;
  private static Engine engine;

  @BeforeAll
  static void open() {
    sql = new ScratchLake(TestCatalog.SQLITE);
    sql.run("USE lake");
    lake = Lake.open(sql.location);
    engine = Engine.start();
  }

  @AfterAll
  static void close() {
    engine.close();
    lake.close();
    sql.close();
  }

  @ParameterizedTest
  @CsvSource({"10, RESET SORTED BY", "0, SET PARTITIONED BY (tag)", "3, SET SORTED BY (n DESC)"})
  void changesStoreTheSameRowsIdsFilesAndFeed(int inlined, String layout) {
    create(inlined, layout);
    long first = lake.latest().snapshot().id();
    same(
        "INSERT INTO %s VALUES (1, 5, 'a', 1), (2, 7, 'it''s', NULL)",
        it -> engine.append(it, TWIN, List.of(row(1, 5, "a", 1), row(2, 7, "it's", null))));
    same(
        "INSERT INTO %s (twice, id) VALUES (9, 3)",
        it -> engine.append(it, TWIN, List.of("twice", "id"), List.of(row(9, 3))));
    same(
        "INSERT INTO %s (id, n) VALUES (4, 1), (5, 2)",
        it -> engine.append(it, TWIN, ID_AND_N, List.of(row(4, 1), row(5, 2))));
    same(
        "INSERT INTO %s (id, n) SELECT range, range * 3 FROM range(10, 40)",
        it -> engine.append(it, TWIN, ID_AND_N, triples(10, 40, 0)));
    same(
        "UPDATE %s SET n = n + id, tag = 'n + 1' WHERE id < 12",
        it ->
            engine.update(
                it,
                TWIN,
                Map.of("N", Expression.of("n + id -- a remark"), "tag", "n + 1"),
                Filter.lessThan("id", 12)));
    same(
        "UPDATE %s SET n = NULL, twice = DEFAULT WHERE id & 1 = 0 AND rowid > 0",
        it ->
            engine.update(
                it,
                TWIN,
                Map.of("n", Expression.NULL, "twice", Expression.DEFAULT),
                Expression.of("id & 1 = 0 AND rowid > 0")));
    same(
        "DELETE FROM %s WHERE n > id * 2 AND id < 16",
        it -> engine.delete(it, TWIN, Expression.of("n > id * 2 AND id < 16")));
    same(
        """
        MERGE INTO %s USING (SELECT range AS id, range * 3 + 1 AS n FROM range(38, 43)) USING (id)
        WHEN MATCHED THEN UPDATE BY NAME WHEN NOT MATCHED THEN INSERT BY NAME
        """,
        it -> engine.merge(it, TWIN, Merge.upsert("id"), ID_AND_N, triples(38, 43, 1)));
    same(
        """
        MERGE INTO %s target USING (VALUES (20, 1, true), (21, 2, false), (70, 3, true), (71, 4, false))
          source(id, n, gone) USING (id)
        WHEN MATCHED AND gone THEN DELETE WHEN MATCHED THEN UPDATE SET n = target.n + source.n
        WHEN NOT MATCHED AND gone THEN DO NOTHING WHEN NOT MATCHED THEN INSERT (id, tag) VALUES (-id, 'new')
        WHEN NOT MATCHED BY SOURCE AND id > 35 THEN DELETE
        """,
        it ->
            engine.merge(
                it,
                TWIN,
                Merge.on("id")
                    .withExtraColumn("gone", Type.BOOLEAN)
                    .whenMatched(Expression.of("gone"))
                    .delete()
                    .whenMatched()
                    .update(Map.of("n", Expression.of("target.n + source.n")))
                    .whenNotMatched(Expression.of("gone"))
                    .doNothing()
                    .whenNotMatched()
                    .insert(Map.of("id", Expression.of("-id"), "tag", "new"))
                    .whenNotMatchedBySource(Expression.of("id > 35"))
                    .delete(),
                List.of("id", "n", "gone"),
                List.of(row(20, 1, true), row(21, 2, false), row(70, 3, true), row(71, 4, false))));
    assertSame(
        "SELECT dense_rank() OVER (ORDER BY snapshot_id), * EXCLUDE (snapshot_id) FROM"
            + " table_changes('%s', "
            + first
            + ", "
            + lake.latest().snapshot().id()
            + ") ORDER BY ALL");
  }

  @Test
  void failuresAreTheSameAndChangeNothing() {
    create(10, "RESET SORTED BY");
    same(
        "INSERT INTO %s (id, n) VALUES (1, 3), (2, 6)",
        it -> engine.append(it, TWIN, ID_AND_N, triples(1, 3, 0)));
    Map<String, String> updates =
        Map.of("id", "NULL", "n", "sum(n)", "twice", "'x'", "missing", "1", "tag", "error('no')");
    updates.forEach(
        (column, value) ->
            sameFailure(
                "UPDATE %s SET " + column + " = " + value,
                it -> engine.update(it, TWIN, Map.of(column, Expression.of(value)), Filter.all())));
    sameFailure(
        "INSERT INTO %s (n) VALUES (1)",
        it -> engine.append(it, TWIN, List.of("n"), List.of(row(1))));
    sameFailure(
        "INSERT INTO %s (id, ID) VALUES (1, 1)",
        it -> engine.append(it, TWIN, List.of("id", "ID"), List.of(row(1, 1))));
    sameFailure(
        "MERGE INTO %s USING (VALUES (1, 1), (1, 2)) s(id, n) USING (id) WHEN MATCHED THEN UPDATE"
            + " BY NAME",
        it -> engine.merge(it, TWIN, Merge.upsert("id"), ID_AND_N, List.of(row(1, 1), row(1, 2))));
    sameFailure(
        "MERGE INTO %s USING (VALUES (1, 1), (NULL, 2)) s(id, n) USING (id) WHEN MATCHED THEN"
            + " UPDATE BY NAME WHEN NOT MATCHED THEN INSERT BY NAME",
        it ->
            engine.merge(it, TWIN, Merge.upsert("id"), ID_AND_N, List.of(row(1, 1), row(null, 2))));
  }

  @Test
  void rivalsConflictInTheSameWay() {
    List<String> statements =
        List.of(
            "INSERT INTO %s (id) VALUES (50)",
            "UPDATE %s SET n = 0 WHERE id = 1",
            "DELETE FROM %s WHERE id = 2",
            "MERGE INTO %s USING (SELECT 60 AS id) USING (id) WHEN MATCHED THEN UPDATE BY NAME WHEN"
                + " NOT MATCHED THEN INSERT BY NAME");
    List<ToLongFunction<Transaction>> calls =
        List.of(
            it -> engine.append(it, TWIN, List.of("id"), List.of(row(50))),
            it -> engine.update(it, TWIN, Map.of("n", 0), Filter.equalTo("id", 1)),
            it -> engine.delete(it, TWIN, Filter.equalTo("id", 2)),
            it -> engine.merge(it, TWIN, Merge.upsert("id"), List.of("id"), List.of(row(60))));
    Set<Optional<ErrorCode>> outcomes = new HashSet<>();
    for (int i = 0; i < calls.size(); i++) {
      for (Consumer<Transaction> rival :
          List.<Consumer<Transaction>>of(
              it -> forBoth(name -> engine.append(it, name, List.of("id"), List.of(row(7)))),
              it ->
                  forBoth(
                      name -> engine.update(it, name, Map.of("n", 1), Filter.equalTo("id", 1))))) {
        create(10, "RESET SORTED BY");
        same(
            "INSERT INTO %s (id, n) VALUES (1, 3), (2, 6)",
            it -> engine.append(it, TWIN, ID_AND_N, triples(1, 3, 0)));
        try (Transaction transaction = lake.begin()) {
          sql.run("BEGIN", statements.get(i).formatted("by_sql"));
          assertThat(calls.get(i).applyAsLong(transaction)).isOne();
          lake.transact(rival);
          Optional<ErrorCode> outcome = outcomeOf(() -> sql.run("COMMIT"));
          assertThat(outcomeOf(transaction::commit)).as(statements.get(i)).isEqualTo(outcome);
          outcomes.add(outcome);
        }
        assertSame("SELECT rowid, * FROM %s ORDER BY ALL");
      }
    }
    assertThat(outcomes).containsOnly(Optional.empty(), Optional.of(ErrorCode.CONFLICT));
  }

  private static void forBoth(Consumer<TableName> change) {
    List.of(TableName.of("by_sql"), TWIN).forEach(change);
  }

  private static void create(int inlined, String layout) {
    sql.inlineUpTo(inlined);
    forBoth(
        name ->
            sql.run(
                "CREATE OR REPLACE TABLE %s (id INT NOT NULL, n BIGINT DEFAULT 8, tag TEXT DEFAULT 'none', twice INT DEFAULT 2 * 21)"
                    .formatted(name.name()),
                "ALTER TABLE %s %s".formatted(name.name(), layout)));
  }

  private static void same(String statement, ToLongFunction<Transaction> call) {
    try (Transaction transaction = lake.begin()) {
      long count = call.applyAsLong(transaction);
      transaction.commit();
      try (var result = sql.session.execute(statement.formatted("by_sql"))) {
        assertThat(count).as(statement).isPositive().isEqualTo(result.count());
      }
    }
    assertSame("SELECT rowid, *, ends_with(filename, 'parquet') FROM %s ORDER BY ALL");
    assertSame(
        "SELECT count(data_file), count(delete_file) FROM ducklake_list_files('lake', '%s')");
  }

  private static void sameFailure(String statement, ToLongFunction<Transaction> call) {
    Optional<ErrorCode> failure = outcomeOf(() -> sql.run(statement.formatted("by_sql")));
    try (Transaction transaction = lake.begin()) {
      assertThat(outcomeOf(() -> assertThat(call.applyAsLong(transaction)).isZero()))
          .as(statement)
          .isPresent()
          .isEqualTo(failure);
      assertThat(transaction.commit()).as(statement).isEmpty();
    }
  }

  private static Optional<ErrorCode> outcomeOf(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (LakeException e) {
      return Optional.of(e.code());
    }
  }

  private static void assertSame(String query) {
    assertThat(sql.rows(query.formatted("by_java"))).isEqualTo(sql.rows(query.formatted("by_sql")));
  }

  private static List<List<Object>> triples(int from, int to, int plus) {
    return IntStream.range(from, to).mapToObj(i -> row(i, i * 3 + plus)).toList();
  }

  private static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }
}
