package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer without rivals sends PostgreSQL its whole commit at once, on a guess. */
class GuessedCommitTest {
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private Site site;

  @BeforeEach
  void chooseSite(@TempDir Path directory) {
    site = Site.local(TestCatalog.POSTGRES, directory);
  }

  @Test
  void definitionsAndSeveralTablesTakeOneRequestToo() {
    try (LocalWriter writer = settledWriter()) {
      writer.run("CREATE TABLE u (i INT)", "INSERT INTO u VALUES (1)", "INSERT INTO t VALUES (5)");
      for (String change :
          List.of(
              "INSERT INTO u VALUES (2)", "INSERT INTO t VALUES (8)", "CREATE VIEW v AS FROM t")) {
        writer.run("BEGIN", change);
        requests.set(0);
        writer.run("COMMIT");
        assertThat(requests).as(change).hasValue(1);
      }
      assertThat(writer.query("FROM v ORDER BY i")).containsExactly("1", "2", "3", "4", "5", "8");
      assertThat(refused).hasValue(0);
    }
  }

  @Test
  void aMissUsesUpNoRetryAndAmongRivalsNobodyGuesses() {
    try (LocalWriter writer = settledWriter();
        LocalWriter rival = LocalWriter.on(site)) {
      writer.run("SET ducklake_max_retry_count = 0");
      for (int turn = 0; turn < 10; turn++) {
        rival.run("INSERT INTO t VALUES (-1)");
        writer.run("INSERT INTO t VALUES (100)");
      }
      assertThat(refused).hasValue(1);
      assertThat(writer.query("SELECT count(DISTINCT rowid), sum(i) FROM t"))
          .containsExactly("24|1000");
    }
  }

  @Test
  void boundsThatWereNarrowedWithoutASnapshotAreWidenedAgain() {
    try (LocalWriter writer = settledWriter();
        LocalWriter other = LocalWriter.on(site)) {
      other.run("UPDATE __ducklake_metadata_lake.ducklake_table_column_stats SET min_value = '3'");
      writer.run("INSERT INTO t VALUES (2)");
      assertThat(
              other.query(
                  "SELECT min_value, max_value FROM"
                      + " __ducklake_metadata_lake.ducklake_table_column_stats"))
          .containsExactly("2|4");
    }
  }

  @Test
  void aGuessThatMayStillArriveIsNotReportedAsFailed() throws Exception {
    try (HeldRequest held = new HeldRequest(site);
        LocalWriter other = LocalWriter.on(site)) {
      held.writer.run("BEGIN", "INSERT INTO t VALUES (9)");
      held.holdNext();
      held.refuseRetry.set(true);

      assertThatThrownBy(() -> held.writer.run("COMMIT"))
          .isInstanceOfSatisfying(
              LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN));

      held.deliver();
      assertThat(other.query("SELECT count(*) FROM t WHERE i = 9")).containsExactly("1");
    }
  }

  @Test
  void aGuessThatArrivesBetweenTwoRetriesIsCommittedOnce() throws Exception {
    try (HeldRequest held = new HeldRequest(site)) {
      held.holdNext();
      held.deliverInsteadOfRetry.set(true);

      held.writer.run("INSERT INTO t VALUES (9)");

      assertThat(held.deliverInsteadOfRetry).isFalse();
      assertThat(held.writer.query("SELECT count(*) FROM t WHERE i = 9")).containsExactly("1");
    }
  }

  private LocalWriter settledWriter() {
    return settle(
        LocalWriter.on(
            site,
            (call, real) -> {
              requests.addAndGet(call.toCatalog() ? 1 : 0);
              try {
                return real.call();
              } catch (SQLException e) {
                refused.incrementAndGet();
                throw e;
              }
            }));
  }

  private static LocalWriter settle(LocalWriter writer) {
    writer.run("CREATE TABLE t (i INT)");
    for (int i = 1; i <= 4; i++) {
      writer.run("INSERT INTO t VALUES (%s)".formatted(i));
    }
    return writer;
  }

  /** A writer whose connection breaks while the network still holds its request. */
  private static final class HeldRequest implements AutoCloseable {
    final TcpProxy proxy = new TcpProxy(TestPostgres.shared().port());
    final LocalWriter writer;
    final AtomicBoolean refuseRetry = new AtomicBoolean();
    final AtomicBoolean deliverInsteadOfRetry = new AtomicBoolean();
    private final CompletableFuture<Void> answered = new CompletableFuture<>();
    private volatile TcpProxy.Link link;
    private volatile byte[] request;

    HeldRequest(Site site) {
      String location =
          site.location().replaceFirst("port=\\d+", "sslmode=disable port=" + proxy.port());
      writer = settle(LocalWriter.on(site.at(location), this::intercept));
    }

    void holdNext() {
      proxy.use(
          (first, bytes) -> {
            proxy.use(TcpProxy.Rule.FORWARD);
            link = first;
            request = bytes;
            first.onReply(reply -> !answered.complete(null));
            // The relay waits here, since it would hang up on the server once the client has gone.
            first.cutClient();
            answered.join();
          });
    }

    void deliver() throws IOException {
      link.forward(request);
      answered.join();
    }

    private Object intercept(Calls.Call call, Callable<Object> real) throws Exception {
      if (request != null && call.commits() && call.changes()) {
        if (refuseRetry.getAndSet(false)) {
          throw new SQLException("No space left", "53100");
        } else if (deliverInsteadOfRetry.getAndSet(false)) {
          link.forward(request);
          throw new SQLException("The connection was lost", "08006");
        }
      }
      return real.call();
    }

    @Override
    public void close() throws IOException {
      answered.complete(null);
      try (proxy) {
        writer.close();
      }
    }
  }
}
