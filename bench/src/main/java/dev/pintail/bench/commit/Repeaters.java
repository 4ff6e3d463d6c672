package dev.pintail.bench.commit;

import static java.util.Objects.requireNonNull;

import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.LakeAddress;
import java.io.Serializable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Writers that repeat a transaction in the background, each with a database of its own. */
public final class Repeaters implements AutoCloseable {
  /** The statements of one writer's transaction. No two calls get the same repetition. */
  @FunctionalInterface
  public interface Work extends Serializable {
    List<String> statements(int writer, long repetition);
  }

  private final List<Database> writers = new ArrayList<>();
  private final AtomicLong repetitions = new AtomicLong();
  private volatile boolean stopping;
  private @Nullable FutureTask<Tally> running;

  public Repeaters(Contender contender, LakeAddress lake, int count) throws SQLException {
    while (writers.size() < count) {
      writers.add(Database.openAlone(contender, lake));
    }
  }

  public Database lake() {
    return writers.get(0);
  }

  /** A writer begins once in each interval or, if that is zero, back to back. It never retries. */
  public void start(Work work, Duration interval) {
    stopping = false;
    List<Callable<Tally>> loops = new ArrayList<>();
    for (int i = 0; i < writers.size(); i++) {
      int writer = i;
      loops.add(() -> repeat(writer, work, interval));
    }
    running = new FutureTask<>(() -> Tally.ofConcurrent(loops));
    new Thread(running).start();
  }

  public Tally stop() throws ExecutionException, InterruptedException {
    stopping = true;
    return requireNonNull(running).get();
  }

  public Tally runFor(Work work, Duration interval, Duration period)
      throws ExecutionException, InterruptedException {
    start(work, interval);
    Thread.sleep(period.toMillis());
    return stop();
  }

  @Override
  public void close() throws SQLException {
    for (Database writer : writers) {
      writer.close();
    }
  }

  private Tally repeat(int writer, Work work, Duration interval) {
    List<Long> acknowledged = new ArrayList<>();
    long inTime = 0;
    long failed = 0;
    long slowest = 0;
    for (long due = System.nanoTime(); !stopping; due += interval.toNanos()) {
      LockSupport.parkNanos(due - System.nanoTime());
      long repetition = repetitions.getAndIncrement();
      long start = System.nanoTime();
      if (writers.get(writer).commits(work.statements(writer, repetition))) {
        acknowledged.add(repetition);
        inTime += stopping ? 0 : 1;
      } else {
        failed++;
      }
      slowest = Math.max(slowest, System.nanoTime() - start);
    }
    return new Tally(acknowledged, inTime, failed, slowest / 1e6);
  }
}
