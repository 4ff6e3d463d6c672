package dev.pintail.bench.harness;

import java.sql.SQLException;
import java.time.Duration;

/** Repeats an operation under the clock. */
public final class Loop implements AutoCloseable {
  private final Operation operation;
  private long repetitions;

  public Loop(Operation operation) {
    this.operation = operation;
  }

  /** The mean time of a repetition, over as many as the period allows and at least one. */
  public double meanMillis(Duration period) throws SQLException {
    long start = System.nanoTime();
    long first = repetitions;
    double total = 0;
    do {
      total += nextMillis();
    } while (System.nanoTime() - start < period.toNanos());
    return total / (repetitions - first);
  }

  public double meanMillis(int count) throws SQLException {
    double total = 0;
    for (int i = 0; i < count; i++) {
      total += nextMillis();
    }
    return total / count;
  }

  private double nextMillis() throws SQLException {
    repetitions++;
    operation.before(repetitions);
    long start = System.nanoTime();
    operation.run(repetitions);
    long elapsed = System.nanoTime() - start;
    operation.after(repetitions);
    return elapsed / 1e6;
  }

  public void verify() throws SQLException {
    operation.verify(repetitions);
  }

  @Override
  public void close() throws SQLException {
    operation.close();
  }
}
