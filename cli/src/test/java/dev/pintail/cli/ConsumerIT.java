package dev.pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.cli.Program.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code changes --exec}. */
class ConsumerIT {
  @TempDir Path directory;

  @Test
  void theCursorMovesOnlyWhenTheConsumerSucceeds() throws Exception {
    Program program = new Program(directory);
    sql("CREATE TABLE t AS SELECT '=1' AS v");
    Outcome failed = program.run(changes("cat > /dev/null; exit 3"));
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains("status 3", "apostrophe before 1 value");

    sql("INSERT INTO t VALUES ('b'); CALL expire_snapshots(versions => [0, 1])");
    String consumer =
        "cat >> rows; if [ $PINTAIL_SNAPSHOT = 4 ]; then trap 'exit 0' TERM; echo $$ > waiting;"
            + " sleep 600 & wait; fi";
    Process follower =
        program.pintail(changes(consumer, "--exact", "--follow", "--interval", "0.02")).start();
    try {
      program.await(() -> cursor().contains("\"snapshot_id\":2,"));
      sql("CALL flush_inlined_data()");
      program.await(() -> cursor().contains("\"snapshot_id\":3,"));
      sql("INSERT INTO t VALUES ('c')");
      Path waiting = directory.resolve("waiting");
      program.await(() -> Files.exists(waiting) && Files.size(waiting) > 0);
      Outcome overlapping = program.run(changes("cat >> rows"));
      assertThat(overlapping.status()).isEqualTo(1);
      assertThat(overlapping.err()).contains("Another run", "is using the cursor");
      follower.destroy();
      assertThat(follower.waitFor()).isEqualTo(143);
      assertThat(ProcessHandle.of(Long.parseLong(Files.readString(waiting).strip()))).isEmpty();
    } finally {
      follower.descendants().forEach(ProcessHandle::destroyForcibly);
      follower.destroyForcibly();
    }
    assertThat(cursor()).contains("\"snapshot_id\":3,");
    assertThat(Files.readAllLines(directory.resolve("rows")))
        .containsExactly(
            "snapshot_id,rowid,change_type,v",
            "2,0,insert,=1",
            "2,1,insert,b",
            "snapshot_id,rowid,change_type,v",
            "4,2,insert,c");
  }

  private static String[] changes(String consumer, String... more) {
    return Stream.concat(
            Stream.of(
                "changes",
                "sqlite:lake.db",
                "t",
                "--cursor=cursor",
                "--format=csv",
                "--exec",
                consumer),
            Stream.of(more))
        .toArray(String[]::new);
  }

  private String cursor() throws Exception {
    return Files.readString(directory.resolve("cursor"));
  }

  private void sql(String script) throws SQLException {
    try (Connection lake =
            DriverManager.getConnection(
                "jdbc:pintail:ducklake:sqlite:" + directory.resolve("lake.db"));
        Statement statement = lake.createStatement()) {
      statement.execute(script);
    }
  }
}
