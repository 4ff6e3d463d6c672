package dev.pintail.engine.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.engine.query.DuckConnection;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class WorkerThreadsTest {
  @Test
  void threadsStayAttachedUntilTheDatabaseCloses() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Thread> attached;
    try (DuckDb database = new DuckDb();
        DuckConnection connection = database.connect()) {
      connection.execute("SET threads = 4");
      database.workers.expect(database, WorkerThreads.WORTHWHILE_ROWS - 1);
      assertThat(attachedSince(before)).isEmpty();
      database.workers.expect(database, 1);
      attached = attachedSince(before);
      assertThat(attached).isNotEmpty().allMatch(Thread::isDaemon);
    }
    assertThat(attached).noneMatch(Thread::isAlive);
  }

  private static List<Thread> attachedSince(Set<Thread> before) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("pintail-engine") && !before.contains(thread))
        .toList();
  }
}
