package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.engine.Cursor;
import dev.pintail.engine.Engine;
import dev.pintail.engine.Expression;
import dev.pintail.engine.Scan;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.scan.FeedCursor;
import dev.pintail.scan.History;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A scan in Java gives what the same read gives in SQL. */
class JavaScanTest {
  private static final TableName T = TableName.of("t");
  private static ScratchLake sql;
  private static Lake lake;
  private static Engine engine;
  private static History history;

  /** Snapshot 1 creates the table, and each later statement is one more. */
  @BeforeAll
  static void writeHistory() {
    sql = new ScratchLake(TestCatalog.SQLITE);
    sql.run(
        "CREATE TABLE lake.t (id INTEGER, name VARCHAR)",
        "INSERT INTO lake.t SELECT i, 'n' || i FROM range(30) r(i)",
        "INSERT INTO lake.t VALUES (100, 'inlined'), (101, NULL)",
        "UPDATE lake.t SET name = 'changed' WHERE id IN (3, 100)",
        "DELETE FROM lake.t WHERE id BETWEEN 10 AND 24 OR id = 101",
        "ALTER TABLE lake.t ADD COLUMN n BIGINT DEFAULT 7",
        "INSERT INTO lake.t SELECT i, 'm' || i, i FROM range(200, 220) r(i)",
        "CREATE TABLE lake.odd AS SELECT 'mine' AS rowid, 'too' AS change_type",
        "CREATE TABLE lake.gone AS SELECT i AS id, DATE '2025-01-01' AS day FROM range(20) r(i)",
        "INSERT INTO lake.gone SELECT i, DATE '2026-01-01' FROM range(20, 40) r(i)");
    lake = Lake.open(sql.location);
    history = lake.history();
    engine = Engine.start();
  }

  @AfterAll
  static void close() {
    engine.close();
    lake.close();
    sql.close();
  }

  @ParameterizedTest
  @CsvSource({"1,7", "4,4", "3,5", "6,6", "5,4"})
  void feedsAreThoseOfSql(long first, long last) {
    String span = "('t', %s, %s)".formatted(first, last);
    assertThat(texts(engine.changes(history, T, first, last)))
        .isEqualTo(sql.rows("FROM lake.table_changes" + span));
    assertSame(engine.insertions(history, T, first, last), "FROM lake.table_insertions" + span);
    assertSame(
        engine.deletions(history, T, first, last).select("snapshot_id", "rowid", "id"),
        "SELECT snapshot_id, rowid, id FROM lake.table_deletions" + span);
  }

  @ParameterizedTest
  @CsvSource({"0,7", "2,7", "7,3", "4,4"})
  void differencesAreThoseOfSql(long from, long to) {
    assertThat(texts(engine.diff(history, T, from, to)))
        .isEqualTo(sql.rows("FROM lake.diff('t', %s, %s)".formatted(from, to)));
  }

  @Test
  void aFilterOnOneSideOfAnUpdateLeavesItAnUpdate() {
    Scan changed = engine.changes(history, T, 1, 7).where(Filter.equalTo("name", "changed"));

    assertThat(texts(changed.select("snapshot_id", "change_type", "id")))
        .containsExactly(
            List.of("4", "update_postimage", "3"), List.of("4", "update_postimage", "100"));
    assertThat(changed.where(Expression.of("rowid > 3")).count()).isEqualTo(1);
    assertThat(engine.diff(history, T, 3, 5).where(Filter.equalTo("change_type", "delete")).count())
        .isEqualTo(16);
  }

  @Test
  void aReaderGoesOnFromItsCursor() {
    FeedCursor.Span first = FeedCursor.start(history, T).next(history.upTo(3), T);

    assertThat(texts(engine.changes(first)))
        .isEqualTo(sql.rows("FROM lake.changes('t', until => 3)"))
        .hasSize(32);
    assertThat(texts(engine.changes(first.end().next(history, T))))
        .isEqualTo(sql.rows("FROM lake.changes('t', after => 3)"))
        .hasSize(40);
  }

  @Test
  void virtualColumnsCanBeSelectedAndTested() {
    Scan all = engine.scan(lake.latest(), T);

    assertThat(all.fields()).extracting(Field::name).containsExactly("id", "name", "n");
    assertSame(
        all.select("rowid", "snapshot_id", "filename", "file_row_number", "file_index", "id"),
        "SELECT rowid, snapshot_id, filename, file_row_number, file_index, id FROM lake.t");
    assertSame(
        all.where(Filter.equalTo("ROWID", 3).or(Filter.atLeast("id", 219))),
        "FROM lake.t WHERE rowid = 3 OR id >= 219");
    assertThat(texts(all.where(Expression.of("snapshot_id = 4")).select("id")))
        .containsExactlyInAnyOrder(List.of("3"), List.of("100"));
  }

  @Test
  void aTablesOwnColumnsKeepTheirMeaning() {
    TableName odd = TableName.of("odd");
    Scan feed = engine.changes(history, odd, 8, 8);

    assertThat(
            texts(
                engine
                    .scan(lake.latest(), odd)
                    .where(Filter.equalTo("rowid", "mine"))
                    .select("rowid")))
        .containsExactly(List.of("mine"));
    assertThat(feed.fields())
        .extracting(Field::name)
        .containsExactly("snapshot_id", "rowid", "change_type", "rowid_1", "change_type_1");
    assertThat(texts(feed)).containsExactly(List.of("8", "0", "insert", "mine", "too"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id % 2 = 0",
        "name LIKE 'm20%' OR n = 7 -- why",
        "NOT id > 5",
        "len(list_filter([1, 2], lambda x: x = id)) > 0",
        "NULL",
        "true"
      })
  void conditionsAreThoseOfSql(String condition) {
    assertSame(
        engine
            .scan(lake.latest(), T)
            .where(Filter.lessThan("id", 210))
            .where(Expression.of(condition))
            .select("name"),
        "SELECT name FROM lake.t WHERE id < 210 AND (%s\n)".formatted(condition));
  }

  @Test
  void aConditionInSqlSkipsFiles() throws IOException {
    Files.delete(
        Path.of(sql.rows("SELECT min(filename) FROM lake.gone WHERE id = 0").get(0).get(0)));
    Scan scan = engine.scan(lake.latest(), TableName.of("gone"));

    assertThat(scan.where(Expression.of("year(day) = 2025 + 1")).toList()).hasSize(20);
    assertThatThrownBy(scan.where(Expression.of("year(day) = 2025"))::toList)
        .isInstanceOf(LakeException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "false) OR (true",
        "true; SELECT 1",
        "true FROM t",
        "id IN (SELECT 1)",
        "id = ?",
        "#1 = 1",
        "COLUMNS(*) IS NULL"
      })
  void onlyOneWholeExpressionIsACondition(String text) {
    Scan all = engine.scan(lake.latest(), T);
    assertThatThrownBy(() -> all.where(Expression.of(text)))
        .isInstanceOfSatisfying(
            LakeException.class,
            e -> assertThat(e.code()).isIn(ErrorCode.SYNTAX, ErrorCode.UNSUPPORTED));
  }

  @Test
  void aLimitAppliesAfterAllConditions() {
    Scan all = engine.scan(lake.latest(), T);

    assertThat(all.limit(5).where(Filter.atLeast("id", 200)).toList())
        .hasSize(5)
        .allMatch(row -> row.get("id", Integer.class) >= 200);
    assertThat(all.limit(3).limit(9).count()).isEqualTo(3);
    assertThat(all.limit(0).toList()).isEmpty();
    assertThat(all.limit(Long.MAX_VALUE - 1).toList()).hasSize(36);
    assertThat(texts(engine.changes(history, T, 1, 7).limit(2).select("id")))
        .containsExactly(List.of("0"), List.of("1"));
  }

  @Test
  void aCursorGivesTheRows() {
    try (Cursor cursor =
        engine
            .deletions(history, T, 4, 4)
            .where(Filter.equalTo("id", 3))
            .select("name", "snapshot_id")
            .cursor()) {
      assertThat(cursor.columns())
          .extracting(Cursor.Heading::name)
          .containsExactly("name", "snapshot_id");
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.get(0)).isEqualTo("n3");
      assertThat(cursor.getLong(1)).isEqualTo(4);
      assertThat(cursor.next()).isFalse();
    }
  }

  @Test
  void aLateFailureIsNoEnd() {
    sql.run("CREATE TABLE lake.many AS SELECT i AS id FROM range(3_000_000) r(i)");
    Scan failing =
        engine
            .scan(lake.latest(), TableName.of("many"))
            .where(
                Expression.of("CASE WHEN id < 2_999_999 THEN true ELSE error('the last row') END"));
    long[] seen = {0};

    assertThatThrownBy(() -> failing.forEach(row -> seen[0]++))
        .isInstanceOf(LakeException.class)
        .hasMessageContaining("the last row");
    assertThat(seen[0]).isPositive().isLessThan(3_000_000);
  }

  @Test
  void mistakesAreNamed() {
    Scan all = engine.scan(lake.latest(), T);

    assertThatThrownBy(() -> all.limit(-1)).hasMessageContaining("negative");
    assertThatThrownBy(() -> all.select("nope")).hasMessageContaining("nope");
    assertThatThrownBy(all.where(Expression.of("nope > 1"))::count).hasMessageContaining("nope");
    assertThatThrownBy(() -> all.where(Expression.of("id" + " + 1".repeat(1_900))))
        .hasMessageContaining("at most 100 deep");
    assertThatThrownBy(() -> engine.changes(history, T, 1, 7).select("filename"))
        .hasMessageContaining("filename");
    assertThatThrownBy(() -> engine.changes(history, T, 1, 99))
        .hasMessageContaining("the newest is 10");
    assertThatThrownBy(() -> engine.diff(history, TableName.of("odd"), 1, 2))
        .hasMessageContaining("neither");
  }

  private static void assertSame(Scan scan, String query) {
    List<List<String>> expected = sql.rows(query);
    assertThat(texts(scan)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(scan.count()).isEqualTo(expected.size());
  }

  private static List<List<String>> texts(Scan scan) {
    return scan.toList().stream()
        .map(row -> row.values().stream().map(value -> Objects.toString(value, null)).toList())
        .toList();
  }
}
