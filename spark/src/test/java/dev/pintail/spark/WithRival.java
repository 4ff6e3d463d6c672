package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;

/**
 * Lets the embedded engine commit while a task of Spark's calls {@code paused(x)}, which gives x.
 */
abstract class WithRival extends SparkOnLake {
  private static final AtomicReference<Runnable> RIVAL = new AtomicReference<>();

  @BeforeEach
  void registerFunction() {
    session.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    // Otherwise the optimizer calls the function.
    session
        .conf()
        .set(
            "spark.sql.optimizer.excludedRules",
            "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
    session.udf().register("paused", (UDF1<Long, Long>) WithRival::letRivalIn, DataTypes.LongType);
  }

  void assertCommits(String sql, String... rival) {
    assertCommits(() -> spark(sql), rival);
  }

  void assertCommits(Write write, String... rival) {
    RIVAL.set(() -> embedded(rival));
    try {
      write.run();
    } catch (Exception e) {
      throw new AssertionError("The write failed beside " + List.of(rival), e);
    }
    assertThat(RIVAL.get()).as("a rival that has not run").isNull();
  }

  void assertConflicts(String sql, String... rival) {
    assertConflicts(() -> spark(sql), rival);
  }

  void assertConflicts(Write write, String... rival) {
    RIVAL.set(() -> embedded(rival));
    assertThatThrownBy(write::run, "beside %s", List.of(rival))
        .hasMessageContainingAll("Transaction conflict", "\"main.t\"", "Nothing was committed");
    assertThat(RIVAL.get()).as("a rival that has not run").isNull();
  }

  interface Write {
    void run() throws Exception;
  }

  private static Long letRivalIn(Long value) {
    Runnable rival = RIVAL.getAndSet(null);
    if (rival != null) {
      rival.run();
    }
    return value;
  }
}
