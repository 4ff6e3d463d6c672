package dev.pintail.spark;

import dev.pintail.spark.history.SparkConnection;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.history.HistoryRunner;
import dev.pintail.testkit.history.LakeUnderTest;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The model's random histories through Spark SQL. {@code -Dhistory.first} and {@code
 * -Dhistory.seeds} choose the seeds, which take turns on SQLite and PostgreSQL.
 */
@Tag("slow")
class SparkHistoryTest extends SparkOnLake {
  static LongStream seeds() {
    long first = Long.getLong("history.first", 0);
    return LongStream.range(first, first + Long.getLong("history.seeds", 2));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void sparkAgreesWithTheModel(long seed) {
    location = (seed % 2 == 0 ? TestCatalog.SQLITE : TestCatalog.POSTGRES).newLocation(directory);
    HistoryRunner.run(
        new LakeUnderTest(
            location,
            directory.resolve("data").toString(),
            List.of("SET threads = 1"),
            client -> {
              SparkSession own = newSession(Map.of());
              own.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
              return SparkConnection.open(
                  DriverManager.getConnection("jdbc:pintail:"), own, SparkOnLake::texts);
            }),
        seed);
  }
}
