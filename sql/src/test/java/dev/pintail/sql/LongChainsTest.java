package dev.pintail.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pintail.Lake;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Macro;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import dev.pintail.testkit.TestCatalog;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Long chains of common table expressions, views and macros run, up to a stated limit. */
class LongChainsTest {
  private final ScratchLake lake = new ScratchLake(TestCatalog.SQLITE);

  @BeforeEach
  void createTable() {
    lake.run("USE lake", "CREATE TABLE v0 AS SELECT 0 AS i");
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void aThousandCommonTableExpressions() {
    String chain =
        IntStream.rangeClosed(1, 1_000)
            .mapToObj(n -> "v%s AS (SELECT i + 1 AS i FROM v%s)".formatted(n, n - 1))
            .collect(joining(", ", "WITH ", " FROM v1000"));
    assertThat(lake.rows(chain)).containsExactly(List.of("1000"));
  }

  @Test
  void aThousandViewsAndNoMore() {
    // CREATE VIEW would check each one against all before it.
    try (Lake core = Lake.open(lake.location)) {
      core.transact(
          transaction ->
              IntStream.rangeClosed(1, 1_001)
                  .forEach(
                      n ->
                          transaction
                              .objects()
                              .createView(
                                  new TableName(Schema.MAIN, "v" + n),
                                  "SELECT i + 1 FROM v" + (n - 1),
                                  List.of("i"))));
    }
    assertThat(lake.rows("FROM v1000")).containsExactly(List.of("1000"));
    LakeException refusal = catchThrowableOfType(LakeException.class, () -> lake.run("FROM v1001"));
    assertThat(refusal.code()).isEqualTo(ErrorCode.LIMIT);
    assertThat(refusal).hasMessageContaining("1000");
  }

  @Test
  void aHundredMacros() {
    lake.run("CREATE MACRO m0() AS (SELECT i FROM v0)");
    try (Lake core = Lake.open(lake.location)) {
      core.transact(
          transaction ->
              IntStream.rangeClosed(1, 100)
                  .forEach(
                      n ->
                          transaction
                              .objects()
                              .createMacro(
                                  new TableName(Schema.MAIN, "m" + n),
                                  false,
                                  List.of(
                                      new Macro.Overload(
                                          List.of(), "m%s() + 1".formatted(n - 1))))));
    }
    assertThat(lake.rows("SELECT m100()")).containsExactly(List.of("100"));
  }

  @Test
  void aCircleIsRefusedByName() {
    lake.run(
        "CREATE VIEW a AS FROM v0",
        "CREATE VIEW b AS FROM a",
        "CREATE OR REPLACE VIEW a AS FROM b");
    assertThat(catchThrowableOfType(LakeException.class, () -> lake.run("FROM a")))
        .hasMessageContaining("\"a\" refers to itself");
  }
}
