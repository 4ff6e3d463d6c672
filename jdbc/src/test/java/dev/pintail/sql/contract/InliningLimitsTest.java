package dev.pintail.sql.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class InliningLimitsTest extends OnEveryCatalog {
  @Test
  void largeRowsGoToFiles() {
    run("CREATE TABLE t (n INT, s VARCHAR, l BLOB[]); INSERT INTO t VALUES (0, 'small', [])");
    assertThat(files()).isEmpty();
    run("INSERT INTO t VALUES (1, '%s', NULL)".formatted("x".repeat(200_000)));
    run("INSERT INTO t VALUES (2, repeat('y', 200000), NULL)");
    run("INSERT INTO t SELECT 3, '', list(encode(repeat('z', 200))) FROM range(1000)");
    run("UPDATE t SET s = repeat('u', 200000) WHERE n = 0");
    assertThat(files()).hasSize(4);
    expect("SELECT count(*), sum(length(s)) FROM t WHERE filename LIKE '%.parquet'", "4|600000");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "360, TIMESTAMPTZ '2031-03-04 05:06:07+00'",
        "400, TIMESTAMP '2031-03-04 05:06:07.123'",
        "400, 'twenty-three characters'::VARCHAR",
        "285, 'twenty-three characters'::VARCHAR",
        "400, 7::BIGINT"
      })
  void aWideRowIsStoredWhateverTheCatalogCanHold(int width, String value) {
    String row = IntStream.range(0, width).mapToObj(i -> "v AS c" + i).collect(joining(", "));
    run("CREATE TABLE t AS SELECT %s FROM (SELECT %s AS v)".formatted(row, value));
    reopen();
    expect("SELECT count(*) FROM t WHERE c0 = c%s AND c0 = (%s)".formatted(width - 1, value), "1");
  }
}
