package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A copy of a PostgreSQL server's files has the original's identifier and object ids. */
@DisabledOnOs(OS.WINDOWS)
class PhysicalCopyTest {
  private static final String CLEAN_UP = "CALL cleanup_old_files(cleanup_all => true)";
  private static final String DROP =
      "DROP TABLE t; CALL expire_snapshots(older_than => now() + INTERVAL 1 DAY)";

  /** The second is stripped of what earlier releases did not record. */
  private static final List<String> LAKES = List.of("recent", "earlier");

  @TempDir Path directory;

  @Test
  void aCopyOfARunningServerDeletesNothingWhileTheRestartedOriginalDoes() throws Exception {
    Path original = directory.resolve("original");
    Path copy = directory.resolve("copy");
    int port;
    try (User user = new User(directory.resolve("cache"))) {
      try (EmbeddedPostgres server = start(original, 0)) {
        port = server.getPort();
        execute(server, "CREATE ROLE writer LOGIN; GRANT CREATE ON DATABASE postgres TO writer");
        for (String lake : LAKES) {
          attach(user, port, lake).run("CREATE TABLE t AS FROM range(100) r(i)");
        }
        detach(user);
        execute(server, "DROP TABLE earlier.pintail_owner; CHECKPOINT");
        Folders.copy(original, copy);
      }
      Files.delete(copy.resolve("postmaster.pid"));
      Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rwx------"));

      // At the original's own address, and for a role that cannot see the server's directory.
      try (EmbeddedPostgres server = start(copy, port)) {
        for (String lake : LAKES) {
          assertThat(attach(user, server.getPort(), lake).run(DROP).fails(CLEAN_UP))
              .hasMessageContainingAll("physical copy", "claim_data_path");
        }
        detach(user);
      }

      try (EmbeddedPostgres server = start(original, port)) {
        for (String lake : LAKES) {
          assertThat(attach(user, server.getPort(), lake).row("SELECT sum(i) FROM t"))
              .isEqualTo("4950");
          assertThat(user.run(DROP).rows(CLEAN_UP)).hasSize(1);
        }
        detach(user);
      }
    }
  }

  private User attach(User user, int port, String lake) {
    return detach(user)
        .run(
            """
            ATTACH 'ducklake:postgres:host=127.0.0.1 port=%s user=writer dbname=postgres' AS lake
              (METADATA_SCHEMA '%s', DATA_PATH '%s'); USE lake
            """
                .formatted(port, lake, directory.resolve(lake)));
  }

  private static User detach(User user) {
    return user.run("USE memory; DETACH DATABASE IF EXISTS lake");
  }

  private static EmbeddedPostgres start(Path data, int port) throws IOException {
    return EmbeddedPostgres.builder()
        .setDataDirectory(data)
        .setCleanDataDirectory(false)
        .setPort(port)
        .setServerConfig("listen_addresses", "127.0.0.1")
        .setServerConfig("fsync", "off")
        .start();
  }

  private static void execute(EmbeddedPostgres server, String sql) throws SQLException {
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
