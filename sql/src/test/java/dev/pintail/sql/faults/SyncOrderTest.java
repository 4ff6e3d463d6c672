package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A power cut must not take a file that a commit names. The JVM's recorder shows each fsync. */
class SyncOrderTest {
  private static final String COMMIT = "COMMIT";

  @Name(COMMIT)
  static final class CommitSent extends Event {}

  @Test
  void filesAndTheirDirectoriesAreSyncedBeforeTheCommit(@TempDir Path directory)
      throws IOException {
    Site site = Site.local(TestCatalog.SQLITE, directory);
    Calls.Interceptor marker =
        (call, real) -> {
          if (call.text().contains("INSERT INTO ducklake_snapshot ")) {
            new CommitSent().commit();
          }
          return real.call();
        };
    try (LocalWriter writer = LocalWriter.on(site, marker)) {
      writer.run(
          "CREATE TABLE t (part INT, i INT)",
          "ALTER TABLE t SET PARTITIONED BY (part)",
          "CALL lake.set_option('data_inlining_row_limit', 0)");
      Path table = Path.of(site.dataPath(), "main", "t");

      List<String> synced =
          syncedBeforeCommit(
              directory, writer, "INSERT INTO t SELECT i % 2, i FROM range(40) r(i)");
      List<Storage.Entry> files = writer.lake().storage().list(site.dataPath());
      assertThat(files).hasSize(2);
      assertThat(synced).filteredOn(path -> path.endsWith(".parquet")).hasSameSizeAs(files);
      // A directory holds the new name only once the file has been moved there.
      assertThat(synced.subList(files.size(), synced.size()))
          .contains(table + "/part=0", table + "/part=1", table.toString());

      assertThat(syncedBeforeCommit(directory, writer, "DELETE FROM t WHERE i = 0"))
          .satisfiesExactly(
              file -> assertThat(file).endsWith(".parquet"),
              parent -> assertThat(parent).startsWith(table.toString()));
    }
  }

  private static List<String> syncedBeforeCommit(Path directory, Writer writer, String sql)
      throws IOException {
    Path log = directory.resolve("events.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withThreshold(Duration.ZERO);
      recording.enable(CommitSent.class);
      recording.start();
      writer.run(sql);
      recording.stop();
      recording.dump(log);
    }
    List<RecordedEvent> events = new ArrayList<>(RecordingFile.readAllEvents(log));
    events.sort(Comparator.comparing(RecordedEvent::getEndTime));
    List<String> order =
        events.stream()
            .map(event -> event.hasField("path") ? event.getString("path") : COMMIT)
            .toList();
    assertThat(order).containsOnlyOnce(COMMIT).endsWith(COMMIT);
    return order.subList(0, order.size() - 1);
  }
}
