package dev.pintail.engine.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.engine.query.DuckConnection;
import java.nio.LongBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Fails if a new driver has changed a private member, or what it means. */
class DriverInternalsTest {
  private final DuckDb database = new DuckDb();
  private final DuckConnection connection = database.connect();

  @AfterEach
  void close() {
    connection.close();
    database.close();
  }

  @Test
  void anotherSeriesIsRefusedByName() {
    for (String version : List.of("v1.5.5", "v2.1.0", "v2.01.0")) {
      assertThatThrownBy(() -> DriverInternals.requireSupported(version))
          .hasMessage(
              "Pintail needs duckdb_jdbc v2.0.x, but the one on the class path has DuckDB %s.",
              version);
    }
  }

  @Test
  void longsAreReadAndBooleansWrittenInBulk() throws SQLException {
    ScalarFunctions.register(
        connection.jdbc(),
        "is_third",
        DuckDBColumnType.BOOLEAN,
        (input, output) -> {
          LongBuffer numbers = DriverInternals.longs(input.vector(0));
          byte[] answers = new byte[(int) input.rowCount()];
          for (int row = 0; row < answers.length; row++) {
            answers[row] = (byte) (numbers.get(row) % 3 == 0 ? 1 : 0);
          }
          DriverInternals.writeBooleans(output, answers);
        },
        DuckDBColumnType.BIGINT);

    assertThat(
            connection.number(
                "SELECT count(*) FROM range(5003) r(i) WHERE is_third(i) = (i % 3 = 0)"))
        .isEqualTo(5003);
  }

  @Test
  void aCopyKeepsValuesAndNulls() throws SQLException {
    ScalarFunctions.register(
        connection.jdbc(),
        "same",
        DuckDBColumnType.INTEGER,
        (input, output) -> DriverInternals.copy(input.vector(0), output, (int) input.rowCount(), 4),
        DuckDBColumnType.INTEGER);

    assertThat(
            connection.number(
                """
                SELECT count(*) FROM (SELECT CAST(CASE WHEN i % 7 > 0 OR i > 2048 THEN -i END AS INTEGER) AS n FROM range(5003) r(i))
                WHERE same(n) IS NOT DISTINCT FROM n
                """))
        .isEqualTo(5003);
  }

  @Test
  void anInterruptEndsAQuery() {
    CompletableFuture<Long> endless =
        CompletableFuture.supplyAsync(
            () -> connection.number("SELECT max(i) FROM range(20_000_000_000) r(i)"));
    while (!endless.isDone()) {
      DriverInternals.interrupt((DuckDBConnection) connection.jdbc());
      Thread.onSpinWait();
    }
    assertThatThrownBy(endless::join).hasMessageContaining("cancelled");
  }
}
