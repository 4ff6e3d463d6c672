package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.RandomValues;
import dev.pintail.model.Type;
import dev.pintail.testkit.DamagedText;
import dev.pintail.testkit.TestCatalog;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/**
 * A damaged statement works or gives a clean error. Statements are damaged a whole token at a time,
 * and no token here names a path, a server, a setting of the engine or a command that takes one, so
 * they can touch nothing but the scratch lake.
 */
@Tag("slow")
class StatementFuzzTest {
  /** With a space between any two tokens. */
  private static final List<String> STATEMENTS =
      """
      CREATE TABLE u ( a INTEGER NOT NULL DEFAULT 1 , b DECIMAL ( 9 , 2 ) , s STRUCT ( f DATE [ ] ) )
      CREATE OR REPLACE TABLE lake . main . u AS SELECT a , b FROM t WHERE a > 1
      CREATE TABLE IF NOT EXISTS u ( m MAP ( VARCHAR , INTEGER ) )
      CREATE VIEW w ( x ) AS SELECT a FROM v
      CREATE MACRO g ( x , y := 1 ) AS x + y
      CREATE MACRO g ( x ) AS TABLE SELECT * FROM t WHERE a = x
      CREATE SCHEMA IF NOT EXISTS x
      DROP TABLE IF EXISTS t
      DROP VIEW v
      DROP MACRO m
      DROP SCHEMA IF EXISTS x CASCADE
      ALTER TABLE t ADD COLUMN IF NOT EXISTS x INTEGER DEFAULT 1
      ALTER TABLE t ADD COLUMN s . g VARCHAR
      ALTER TABLE t DROP COLUMN b
      ALTER TABLE t RENAME COLUMN s . f TO g
      ALTER TABLE t RENAME TO u
      ALTER TABLE t ALTER a SET TYPE BIGINT
      ALTER TABLE t ALTER COLUMN b SET DEFAULT 'x'
      ALTER TABLE t ALTER a SET NOT NULL
      ALTER TABLE t SET PARTITIONED BY ( b , bucket ( 2 , a ) )
      ALTER TABLE t SET SORTED BY ( a + 1 DESC NULLS LAST , b )
      COMMENT ON COLUMN t . a IS 'x'
      INSERT INTO t ( a , b ) VALUES ( 1 , 'x' ) , ( - 2 , DEFAULT )
      INSERT INTO t BY NAME SELECT 1 AS a , { 'f' : 2 } AS s
      WITH x AS ( SELECT 1 AS a ) INSERT INTO t ( a ) FROM x
      UPDATE t AS x SET a = x . a + 1 , b = NULL FROM v WHERE v . a = x . a
      DELETE FROM t USING v WHERE t . a = v . a AND t . a IN ( SELECT 1 )
      TRUNCATE t
      MERGE INTO t USING ( VALUES ( 1 ) , ( 9 ) ) x ( a ) ON t . a = x . a WHEN MATCHED AND b = 'x' THEN UPDATE SET b = 'f' WHEN NOT MATCHED THEN INSERT ( a ) VALUES ( x . a )
      MERGE INTO t USING v USING ( a ) WHEN NOT MATCHED BY SOURCE THEN DELETE
      SELECT rowid , m ( a ) , s . f FROM t AT ( VERSION => 2 ) WHERE b LIKE 'x' ORDER BY 1
      SELECT * FROM lake . table_changes ( 't' , 1 , 2 )
      FROM ducklake_list_files ( 'lake' , 't' , snapshot_version => 2 )
      CALL ducklake_flush_inlined_data ( 'lake' , table_name => 't' )
      CALL ducklake_rewrite_data_files ( 'lake' , 't' , delete_threshold => 0.5 )
      CALL ducklake_merge_adjacent_files ( 'lake' , max_compacted_files => 1 )
      CALL ducklake_expire_snapshots ( 'lake' , versions => [ 9 ] , dry_run => true )
      CALL lake . set_option ( 'target_file_size' , '9MB' , table_name => 't' )
      CALL lake . set_commit_message ( 'x' , 'f' )
      PIVOT t ON b USING count ( * )
      EXPLAIN SELECT a FROM t
      DESCRIBE t
      SHOW TABLES
      """
          .lines()
          .toList();

  private static final List<String> SPARE_TOKENS =
      Stream.concat(
              STATEMENTS.stream().flatMap(statement -> tokens(statement).stream()).distinct(),
              Stream.of(
                  "'",
                  "\"",
                  "\"\"",
                  "''",
                  "$$",
                  "/*",
                  "--",
                  ";",
                  "?",
                  "$1",
                  "$0",
                  "::",
                  "\0",
                  "🦆",
                  "0",
                  "1e999",
                  "99999999999999999999",
                  "(",
                  ")",
                  ",",
                  "NULL",
                  "NULL"))
          .toList();

  private static ScratchLake lake;

  @BeforeContainer
  static void fillLake() {
    lake = new ScratchLake(TestCatalog.SQLITE);
    lake.run(
        "USE lake",
        "CREATE TABLE t (a INTEGER, b VARCHAR, s STRUCT(f INTEGER))",
        "INSERT INTO t SELECT i, 'x', {'f': i} FROM range(20) r(i)",
        "INSERT INTO t VALUES (30, 'y', NULL)",
        "CREATE VIEW v AS SELECT a FROM t",
        "CREATE MACRO m(x) AS x + 1");
  }

  @AfterContainer
  static void closeLake() {
    lake.close();
  }

  @Example
  void theUndamagedStatementsWork() {
    STATEMENTS.forEach(StatementFuzzTest::runAndUndo);
  }

  @Property(tries = 1_000, seed = "1", shrinking = ShrinkingMode.OFF)
  void aDamagedStatementWorksOrIsRefused(@ForAll Random random) {
    List<String> tokens = tokens(STATEMENTS.get(random.nextInt(STATEMENTS.size())));
    assertClean(String.join(" ", DamagedText.damage(tokens, SPARE_TOKENS, random)));
  }

  @Example
  void deepNestingWorksOrIsRefused() {
    for (int depth : List.of(40, 5_000)) {
      assertClean("SELECT " + nest("(", "a", ")", depth) + " FROM t");
      assertClean("FROM " + nest("(FROM ", "t", ")", depth));
      assertClean("DELETE FROM t WHERE " + nest("NOT (", "a = 1", ")", depth));
      assertClean("UPDATE t SET a = " + nest("m(", "a", ")", depth));
      assertClean("INSERT INTO t (a) VALUES " + nest("(", "1", ")", depth));
      assertClean("CREATE TABLE u (a " + nest("STRUCT(f ", "INTEGER", ")", depth) + ")");
      assertClean("CREATE TABLE u (a INTEGER" + "[]".repeat(depth) + ")");
      assertClean("SELECT " + "=> ".repeat(depth) + "1");
      assertClean("EXPLAIN ".repeat(depth) + "FROM t");
      assertClean(nest("/* ", "", " */", depth) + " FROM t");
    }
  }

  @Property(tries = 3_000, seed = "2")
  void aDamagedTypeNameIsATypeOrUnknown(@ForAll Random random) {
    Type type = new RandomValues(random).type(3);
    assertThat(DuckTypes.parse(type.sql())).contains(type);
    DuckTypes.parse(DamagedText.of(List.of(type.sql()), random))
        .ifPresent(parsed -> assertThat(DuckTypes.parse(parsed.sql())).contains(parsed));
  }

  private static void assertClean(String sql) {
    String start = sql.substring(0, Math.min(sql.length(), 400));
    try {
      runAndUndo(sql);
    } catch (LakeException e) {
      if (e.code() == ErrorCode.INTERNAL) {
        throw new AssertionError(start, e);
      }
    } catch (RuntimeException | StackOverflowError e) {
      throw new AssertionError(start, e);
    }
  }

  private static void runAndUndo(String sql) {
    lake.session.begin(false);
    try {
      lake.run(sql);
    } finally {
      lake.session.rollback();
    }
  }

  private static List<String> tokens(String statement) {
    return List.of(statement.split(" "));
  }

  private static String nest(String open, String inner, String close, int depth) {
    return open.repeat(depth) + inner + close.repeat(depth);
  }
}
