package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.Type;
import dev.pintail.testkit.TestCatalog;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Forms for which the embedded DuckDB is no judge, and the errors of Pintail's own grammar. */
class StatementFormsTest {
  private final ScratchLake lake = new ScratchLake(TestCatalog.SQLITE);

  @BeforeEach
  void createTable() {
    lake.run("USE lake", "CREATE TABLE t AS FROM (VALUES (1, 10), (2, 20)) v(id, n)");
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void postgresWordsChangeNothing() {
    lake.run(
        "ALTER TABLE IF EXISTS ONLY t ADD s TEXT",
        "ALTER TABLE IF EXISTS ONLY nothing ADD s TEXT",
        "UPDATE ONLY t SET s = 'x'",
        "DELETE FROM ONLY lake.t WHERE id = 1",
        "CREATE UNLOGGED TABLE scratch AS FROM t",
        "TRUNCATE ONLY t CASCADE",
        "ALTER TABLE ONLY scratch DROP n");

    assertThat(lake.rows("FROM scratch")).containsExactly(List.of("2", "x"));
    assertThat(lake.rows("FROM t")).isEmpty();
  }

  @Test
  void listsOfChangesSucceedOrFailTogether() {
    lake.run(
        "ALTER TABLE t DROP CONSTRAINT IF EXISTS k, ADD s TEXT NOT NULL DEFAULT upper('x'), ALTER n"
            + " TYPE BIGINT USING n::BIGINT, DROP id",
        "CREATE TEMP TABLE scratch (a INT)");
    assertThatThrownBy(() -> lake.run("ALTER TABLE t DROP s, DROP nothing"))
        .hasMessageContaining("nothing");
    assertThatThrownBy(() -> lake.run("DROP TABLE t, scratch, nothing"))
        .hasMessageContaining("nothing");

    assertThat(lake.rows("SELECT DISTINCT typeof(n), s FROM t ANTI JOIN scratch ON true"))
        .containsExactly(List.of("BIGINT", "X"));
    lake.run("DROP TABLE IF EXISTS t, nothing, scratch CASCADE");
    assertThat(lake.rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void aPivotThatListsNoValuesIsASource() {
    String pivot = "(PIVOT (SELECT id, 'k' AS name, n FROM t) ON name USING max(n))";
    lake.run(
        "MERGE INTO t USING %s p ON t.id = p.id WHEN MATCHED THEN UPDATE SET n = p.k + 1"
            .formatted(pivot),
        "MERGE INTO t USING %s p JOIN t o USING (id) USING (id) WHEN MATCHED THEN UPDATE SET n = k + o.n"
            .formatted(pivot));

    assertThat(lake.rows("SELECT n FROM t ORDER BY id"))
        .containsExactly(List.of("22"), List.of("42"));
  }

  @Test
  void anAggregateInAMergeIsNamed() {
    assertThatThrownBy(
            () ->
                lake.run(
                    "MERGE INTO t USING range(3) r(k) ON id = k WHEN MATCHED THEN UPDATE SET n ="
                        + " sum(k)"))
        .hasMessageContaining("cannot be set to an aggregate");
  }

  @Test
  void aLargeBatchGoesIntoATemporaryTable() {
    lake.run("CREATE TEMP TABLE scratch (n BIGINT)");

    long[] counts =
        lake.session.executeBatch(
            SqlStatement.of("INSERT INTO scratch VALUES (?)"),
            LongStream.range(0, 3_000)
                .mapToObj(n -> List.of(Parameter.of(Type.INT64, n)))
                .toList());

    assertThat(counts).hasSize(3_000).containsOnly(1);
    assertThat(lake.rows("SELECT count(DISTINCT n), count(*) FROM scratch"))
        .containsExactly(List.of("3000", "3000"));
  }

  @Test
  void anErrorOfTheGrammarShowsItsPlaceInTheScript() {
    List<SqlStatement> script =
        SqlStatement.split(
            "SELECT '🦆';\n\nBEGIN\n\tREAD ONYL;\nDETACH;\nINSERT INTO t\nVALUES (1, 'open)");

    assertThatThrownBy(() -> lake.session.execute(script.get(1), List.of()))
        .hasMessageEndingWith("\"ONYL\"\n\nLINE 4:  READ ONYL\n              ^^^^");
    assertThatThrownBy(() -> lake.session.execute(script.get(3), List.of()))
        .hasMessageEndingWith("not closed\n\nLINE 7: VALUES (1, 'open)\n                   ^");
    assertThatThrownBy(() -> lake.run("ATTACH 'ducklake:postgres:password=hush'\nAS AS"))
        .hasMessageContaining("line 2")
        .hasMessageNotContaining("hush");
  }
}
