package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;

/** Numbered appends to one table by several writers at once. Every fourth makes a file. */
final class Appends {
  static final String CREATE = "CREATE TABLE IF NOT EXISTS events (writer INT, turn INT, i INT)";

  private Appends() {}

  static String sql(int writer, int turn) {
    return rows(turn) == 1
        ? "INSERT INTO events VALUES (%d, %d, 0)".formatted(writer, turn)
        : "INSERT INTO events SELECT %d, %d, range FROM range(%d)"
            .formatted(writer, turn, rows(turn));
  }

  /** Runs the task for each writer, on threads that start together. */
  static void together(int writers, IntConsumer task)
      throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      CyclicBarrier start = new CyclicBarrier(writers);
      List<Future<?>> running = new ArrayList<>();
      for (int i = 0; i < writers; i++) {
        int writer = i;
        running.add(
            threads.submit(
                () -> {
                  start.await();
                  task.accept(writer);
                  return null;
                }));
      }
      for (Future<?> each : running) {
        each.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** Checks that each append is there once, and that each row has an id of its own. */
  static void check(LocalWriter reader, int writers, int turns) {
    List<String> expected = new ArrayList<>();
    for (int writer = 0; writer < writers; writer++) {
      for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < rows(turn); i++) {
          expected.add(writer + "|" + turn + "|" + i);
        }
      }
    }
    assertThat(reader.query("FROM events ORDER BY ALL")).isEqualTo(expected);
    assertThat(reader.query("SELECT DISTINCT rowid FROM events")).hasSameSizeAs(expected);
  }

  private static int rows(int turn) {
    return turn % 4 == 3 ? 12 : 1;
  }
}
