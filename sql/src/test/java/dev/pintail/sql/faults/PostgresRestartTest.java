package dev.pintail.sql.faults;

import dev.pintail.testkit.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that crashes and recovers while writers are at work. */
class PostgresRestartTest {
  private static final int WRITERS = 3;
  private static final int TURNS = 16;

  @Test
  void writersRideOutRestarts(@TempDir Path directory) throws Exception {
    try (TestPostgres server = TestPostgres.durable()) {
      Site site = Site.local(server.location("postgres"), directory);
      try (LocalWriter idle = LocalWriter.on(site)) {
        idle.run(Appends.CREATE);
        // Only a lake that has been open waits for its server.
        List<LocalWriter> writers =
            Stream.generate(() -> LocalWriter.on(site)).limit(WRITERS).toList();
        try {
          Appends.together(
              WRITERS,
              number -> {
                for (int turn = 0; turn < TURNS; turn++) {
                  writers.get(number).run(Appends.sql(number, turn));
                  if (number == 0 && turn % 6 == 2) {
                    server.crashAndRestart();
                  }
                }
              });
        } finally {
          writers.forEach(LocalWriter::close);
        }
        server.crashAndRestart();
        Appends.check(idle, WRITERS, TURNS);
      }
    }
  }
}
