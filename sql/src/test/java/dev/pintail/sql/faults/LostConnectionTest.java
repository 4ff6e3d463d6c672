package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A network that fails between a writer and PostgreSQL. Each request is hit in turn, so COMMIT is
 * among them however the statements are sent.
 */
@Tag("slow")
class LostConnectionTest {
  enum Loss {
    REQUEST,
    REPLY,
    /** The request reaches the server only after the client has connected again. */
    DELAY
  }

  private final TcpProxy proxy = new TcpProxy(TestPostgres.shared().port());
  private final AtomicInteger requests = new AtomicInteger();
  private Site direct;
  private Site proxied;

  @BeforeEach
  void chooseSite(@TempDir Path directory) {
    direct = Site.local(TestCatalog.POSTGRES, directory);
    proxied =
        direct.at(
            direct.location().replaceFirst("port=\\d+", "sslmode=disable port=" + proxy.port()));
  }

  @AfterEach
  void stopProxy() throws IOException {
    proxy.close();
  }

  @ParameterizedTest
  @CsvSource({
    "REQUEST, INSERT_INLINED",
    "REPLY, INSERT_INLINED",
    "REPLY, INSERT_FILE",
    "REPLY, EXPIRE",
    "DELAY, INSERT_INLINED"
  })
  void theWriterReconnectsAndCommitsOnce(Loss loss, Operation operation) {
    try (CheckedLake lake = new CheckedLake(proxied)) {
      int target = 0;
      do {
        Step step = lake.prepare(operation);
        atRequest(target, lose(loss));
        lake.session().run(step.statements());
        proxy.use(TcpProxy.Rule.FORWARD);
        lake.check(step, Optional.empty());
      } while (requests.get() > target++);
      assertThat(target).isGreaterThan(1);
      lake.audit();
    }
  }

  @ParameterizedTest
  @EnumSource
  void anAppendOfOneRequestIsCommittedOnce(Loss loss) {
    try (CheckedLake lake = new CheckedLake(proxied)) {
      Step clean = lake.prepare(Operation.INSERT_ONCE_MORE);
      atRequest(-1, TcpProxy.Rule.FORWARD);
      lake.session().run(clean.statements());
      assertThat(requests.get()).isOne();
      lake.check(clean, Optional.empty());

      Step step = lake.prepare(Operation.INSERT_ONCE_MORE);
      CompletableFuture<Void> delivered = new CompletableFuture<>();
      atRequest(
          0,
          (link, request) -> {
            try {
              lose(loss).apply(link, request);
            } finally {
              delivered.complete(null);
            }
          });
      lake.session().run(step.statements());
      delivered.join();
      proxy.use(TcpProxy.Rule.FORWARD);
      lake.check(step, Optional.empty());
      lake.perform(Operation.INSERT_ONCE_MORE);
      lake.audit();
    }
  }

  @Test
  void aWriterThatCannotReconnectSaysThatTheOutcomeIsUnknown() {
    try (CheckedLake lake = new CheckedLake(direct);
        LocalWriter writer = LocalWriter.on(proxied.with("META_LOCK_TIMEOUT 2000"))) {
      Step step = lake.prepare(Operation.INSERT_FILE);
      // The first reply that is lost is that of the request that makes a snapshot.
      long before = lake.session().lake().latest().snapshot().id();
      AtomicBoolean down = new AtomicBoolean();
      proxy.use(
          (link, request) -> {
            if (down.get()) {
              link.cut();
              return;
            }
            link.dropReplyIf(
                () -> {
                  down.set(lake.session().lake().latest().snapshot().id() > before);
                  return down.get();
                });
            link.forward(request);
          });
      Optional<LakeException> failure = CheckedLake.attempt(step, writer);
      proxy.use(TcpProxy.Rule.FORWARD);

      assertThat(failure.map(e -> e.code().sqlState())).contains("08007");
      assertThat(lake.check(step, failure)).isTrue();
      Step next = lake.prepare(Operation.UPDATE_MANY);
      writer.run(next.statements());
      lake.check(next, Optional.empty());
    }
  }

  @Test
  void aReplyThatNeverComesIsNotAwaitedForEver() {
    try (LocalWriter setUp = LocalWriter.on(direct);
        LocalWriter reader = LocalWriter.on(proxied.with("META_LOCK_TIMEOUT 400"))) {
      setUp.run("CREATE TABLE t AS SELECT 42 AS i");
      atRequest(0, (link, request) -> {});
      assertThat(reader.query("FROM t")).containsExactly("42");
      assertThat(requests.get()).isGreaterThan(1);
    }
  }

  private void atRequest(int target, TcpProxy.Rule rule) {
    requests.set(0);
    proxy.use(
        (link, request) ->
            (requests.getAndIncrement() == target ? rule : TcpProxy.Rule.FORWARD)
                .apply(link, request));
  }

  private TcpProxy.Rule lose(Loss loss) {
    return switch (loss) {
      case REQUEST -> (link, request) -> link.cut();
      case REPLY ->
          (link, request) -> {
            link.dropReplyIf(() -> true);
            link.forward(request);
          };
      case DELAY ->
          (link, request) -> {
            link.dropReplyIf(() -> true);
            link.cutClient();
            // Time for the client to ask what happened. Any order of events must give one commit.
            LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
            link.forward(request);
          };
    };
  }
}
