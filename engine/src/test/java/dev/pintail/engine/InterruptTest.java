package dev.pintail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class InterruptTest {
  private static final TableName TABLE = TableName.of("t");

  @Test
  void anInterruptStopsAnEndlessAppend(@TempDir Path directory) {
    Thread caller = Thread.currentThread();
    Iterable<List<Long>> endless =
        () ->
            LongStream.iterate(0, n -> n + 1)
                .mapToObj(
                    n -> {
                      if (n == 10_000) {
                        caller.interrupt();
                      }
                      return List.of(n);
                    })
                .iterator();
    try (Lake lake = Lake.open("sqlite:" + directory.resolve("lake.db"));
        Engine engine = Engine.start()) {
      lake.transact(
          transaction -> transaction.createTable(TABLE, List.of(ColumnSpec.of("n", Type.INT64))));
      assertThatThrownBy(
              () -> lake.transact(transaction -> engine.append(transaction, TABLE, endless)))
          .isInstanceOfSatisfying(
              LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(engine.scan(lake.latest(), TABLE).count()).isZero();
    }
  }
}
