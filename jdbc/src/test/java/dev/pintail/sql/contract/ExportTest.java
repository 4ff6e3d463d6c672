package dev.pintail.sql.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest extends WithFiles {
  private static final String EVERY_TYPE =
      """
      CREATE TABLE source AS SELECT 170141183460469231731687303715884105727::HUGEINT h, 9007199254740993::HUGEINT small,
        18446744073709551615::UBIGINT u, pow(2, 81) x, 0.1::FLOAT f, -1.25::DECIMAL(30, 2) d, 'é, "🦆"' || chr(10) s, '' e,
        NULL::VARCHAR n, '\\x00\\xFF'::BLOB b, uuid() id, DATE 'infinity' AS day, TIME '24:00:00' t, TIMETZ '10:00:00+02' ttz,
        TIMESTAMP_NS '2026-01-02 03:04:05.123456789' ns, TIMESTAMPTZ '1850-01-02 03:04:05+00' tz, INTERVAL '25 hours 1 microsecond' i,
        [1, NULL] l, {a: 'x, y', b: [DATE '2026-01-02'], c: TIMESTAMPTZ '2026-01-02 00:00:00+00'} o, MAP {'k': 1.5} m, '{"a": 1}'::JSON j
      """;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void writesExactlyTheLiveRowsOfAVersion(String format) {
    run("CREATE TABLE t AS SELECT range AS id, range % 2 AS p FROM range(100)");
    long first = snapshot();
    run(
        "ALTER TABLE t SET PARTITIONED BY (p); DELETE FROM t WHERE id >= 50; INSERT INTO t VALUES"
            + " (-1, 1); ALTER TABLE t ADD COLUMN c INTEGER DEFAULT 7");
    expect("SELECT rows FROM export('t', %s, format => '%s')".formatted(file("now"), format), "51");
    expect(
        "SELECT count(*), sum(id), sum(p), sum(c) FROM " + file("now/*." + format),
        "51|1224|26|357");
    run(
        "CALL export('t', %s, format => '%s', version => %d)"
            .formatted(file("then"), format, first));
    expect("SELECT count(*), sum(COLUMNS(*)) FROM " + file("then/*." + format), "100|4950|50");
    expect(
        "SELECT rows FROM export('t', %s, timestamp => (SELECT snapshot_time FROM snapshots() WHERE snapshot_id = %d))"
            .formatted(file("timed"), first),
        "100");
    run("TRUNCATE t; CALL export('t', %s, format => '%s')".formatted(file("none"), format));
    assertThat(client.labels("FROM " + file("none/*." + format))).containsExactly("id", "p", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void everyValueComesBackFromALoad(String format) {
    run(
        "SET TimeZone = 'Europe/Amsterdam'; %s; CREATE TABLE t AS FROM source LIMIT 0"
            .formatted(EVERY_TYPE));
    run(
        "CALL export('source', %s, format => '%s'); %s"
            .formatted(file("out"), format, load(file("out/*"))));
    expect("SELECT count(*) FROM (FROM t INTERSECT FROM source)", "1");
  }

  @Test
  void textInCsvCannotBecomeAFormula() {
    run(
        "CREATE TABLE t AS FROM (VALUES ('=1+1', -1), (' @x', 2), ('-5', 3), (chr(9) || 'a', 4),"
            + " ('a=b', 5), ('＋x', 6)) r(\"+name\", n)");
    run("CALL export('t', %s, format => 'csv')".formatted(file("out")));
    assertThat(directory.resolve("out/part-0.csv"))
        .content(UTF_8)
        .isEqualToIgnoringWhitespace("'+name,n '=1+1,-1 ' @x,2 -5,3 '\ta,4 a=b,5 '＋x,6");
  }

  @Test
  void neverMixesWithOtherFilesOrDeletesThem() {
    run("CREATE TABLE t AS SELECT 1 AS n; CALL export('t', %s)".formatted(file("out")));
    refused("CALL export('t', %s)".formatted(file("out")), "42710", "--overwrite");
    refused(
        "CALL export('t', %s, overwrite => true, version => 99)".formatted(file("out")),
        "72000",
        "99");
    assertThat(directory.resolve("out").toFile().list()).containsExactly("part-0.parquet");
    run("CALL export('t', %s, overwrite => true, format => 'csv')".formatted(file("out")));
    write("out/notes.txt", "mine");
    refused("CALL export('t', %s, overwrite => true)".formatted(file("out")), "42710", "not empty");
    assertThat(directory.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("part-0.csv", "notes.txt");
    refused("CALL export('t', %s)".formatted(file("data/out")), "22023", "data path");
    refused("CALL export('nowhere', %s)".formatted(file("new")), "42704", "nowhere");
    assertThat(directory.resolve("new")).doesNotExist();
  }
}
