package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A primary with a streaming standby, which gets nothing more once the table has been created. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverTest {
  private static final String FILE_INSERT = "INSERT INTO %s FROM range(100)";

  private TestPostgres primary;
  private TestPostgres standby;
  private Site site;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    primary = TestPostgres.durable();
    standby = primary.startStandby(directory.resolve("standby"));
    site = Site.local(primary.location("postgres"), directory);
    try (LocalWriter writer = LocalWriter.on(site)) {
      for (String table : List.of("ordered", "unreachable", "promoted")) {
        writer.run("CREATE TABLE %s (i BIGINT)".formatted(table));
      }
    }
    String end = primary.run("postgres", "SELECT pg_current_wal_lsn()");
    awaitOnStandby("SELECT pg_last_wal_replay_lsn() >= '%s'".formatted(end));
    standby.run("postgres", "ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()");
    awaitOnStandby("SELECT count(*) = 0 FROM pg_stat_wal_receiver");
  }

  @AfterAll
  void stop() throws IOException {
    standby.close();
    primary.close();
  }

  @Test
  @Order(1)
  void aWriterFindsThePrimaryAndOthersWhatTheyAskFor() {
    try (LocalWriter writer = LocalWriter.on(at(standby.port(), primary.port(), ""))) {
      writer.run("INSERT INTO ordered VALUES (1)");
      for (String target :
          List.of("any", "read-write", "primary", "read-only", "standby", "prefer-standby")) {
        boolean wantsStandby = target.contains("only") || target.contains("standby");
        Site wanted =
            wantsStandby
                ? at(primary.port(), standby.port(), "target_session_attrs=" + target)
                : at(standby.port(), primary.port(), "target_session_attrs=" + target);
        writer.run("ATTACH 'ducklake:%s' AS other".formatted(wanted.location()));
        assertThat(writer.query("SELECT count(*) FROM other.ordered"))
            .as(target)
            .containsExactly(wantsStandby ? "0" : "1");
        if (wantsStandby) {
          assertThatThrownBy(() -> writer.run("INSERT INTO other.ordered VALUES (2)"))
              .hasMessageContaining("is a standby");
        }
        writer.run("DETACH other");
      }
      String none = primary.location("postgres") + " target_session_attrs=";
      writer.run("ATTACH 'ducklake:%sprefer-standby' AS other".formatted(none));
      assertThatThrownBy(() -> writer.run("ATTACH 'ducklake:%sstandby' AS third".formatted(none)))
          .hasMessageContaining("is a primary, but target_session_attrs is standby");
    }
  }

  @Test
  @Order(2)
  void aStandbyIsNotAskedWhetherACommitHappened() throws IOException {
    assertThat(loseReply("unreachable", () -> {}).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    assertThat(sumOnPrimary("unreachable")).containsExactly("4950");
  }

  @Test
  @Order(3)
  void filesStayIfTheCommitIsRefusedByAPromotedStandby() throws IOException {
    try (LocalWriter rival = LocalWriter.on(site.at(standby.location("postgres")))) {
      LakeException failure =
          loseReply(
              "promoted",
              () -> {
                standby.run("postgres", "SELECT pg_promote()");
                rival.run("DROP TABLE promoted");
              });
      assertThat(failure.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
      assertThat(failure).hasMessageContaining("conflict");
    }
    assertThat(sumOnPrimary("promoted")).containsExactly("4950");
  }

  /** The primary commits an insert, and then is out of the writer's reach for good. */
  private LakeException loseReply(String table, Runnable meanwhile) throws IOException {
    String count = "SELECT count(*) FROM ducklake_data_file";
    String before = primary.run("postgres", count);
    AtomicBoolean down = new AtomicBoolean();
    BooleanSupplier committed =
        () -> {
          if (!primary.run("postgres", count).equals(before) && !down.getAndSet(true)) {
            meanwhile.run();
          }
          return down.get();
        };
    try (TcpProxy proxy = new TcpProxy(primary.port());
        LocalWriter writer =
            LocalWriter.on(
                at(proxy.port(), standby.port(), "sslmode=disable")
                    .with("META_LOCK_TIMEOUT 3000"))) {
      proxy.use(
          (link, request) -> {
            if (down.get()) {
              link.cut();
            } else {
              link.dropReplyIf(committed);
              link.forward(request);
            }
          });
      return catchThrowableOfType(
          LakeException.class, () -> writer.run(FILE_INSERT.formatted(table)));
    }
  }

  private List<String> sumOnPrimary(String table) {
    try (LocalWriter reader = LocalWriter.on(site)) {
      return reader.query("SELECT sum(i) FROM " + table);
    }
  }

  private Site at(int first, int second, String more) {
    return site.at(
        "postgres:host=127.0.0.1,127.0.0.1 port=%s,%s user=postgres %s"
            .formatted(first, second, more));
  }

  private void awaitOnStandby(String condition) {
    for (int turn = 0; !standby.run("postgres", condition).equals("t"); turn++) {
      assertThat(turn).as(condition).isLessThan(3000);
      LockSupport.parkNanos(10_000_000);
    }
  }
}
