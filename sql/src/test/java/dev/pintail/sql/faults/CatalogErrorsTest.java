package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.model.Cancellation;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Snapshot;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each failure of a catalog database has the SQLState of its cause. */
class CatalogErrorsTest {
  private final TestPostgres server = TestPostgres.shared();

  @TempDir Path directory;

  @Test
  void whatPostgresRefusesIsNoLostConnection() {
    String database = server.newDatabase();
    try (Lake lake = open(server.location(database))) {
      // The server cannot be given these troubles in earnest, so a trigger reports them.
      for (String states :
          List.of(
              "54000 54000",
              "53200 54000",
              "53100 53100",
              "XX001 58000",
              "58030 58030",
              "57014 57014",
              "P0001 HY000")) {
        server.run(
            database,
            "CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'the cause' USING ERRCODE = '%s'; END$$"
                .formatted(states.substring(0, 5)),
            "CREATE OR REPLACE TRIGGER refuse BEFORE INSERT ON ducklake_metadata EXECUTE FUNCTION"
                + " refuse()");
        fails(() -> write(lake), states.substring(6), "the cause");
      }
    }
    server.run(
        "postgres", "ALTER DATABASE %s SET default_transaction_read_only = on".formatted(database));
    try (Lake lake = open(server.location(database))) {
      assertThat(lake.latest().snapshot().id()).isZero();
      fails(() -> write(lake), "25006", "read-only");
    }
  }

  @Test
  void aFailedLoginSaysWhy() throws Exception {
    server.createRole("errors_test", "right");
    String location = server.location("postgres");
    fails(() -> open(location + " user=errors_test password=hunter2"), "28000", "password");
    fails(() -> open(location + " require_auth=scram-sha-256"), "28000", "uthentication");
    fails(() -> open(server.location("no_such_lake")), "42704", "no_such_lake");
    try (TcpProxy proxy = new TcpProxy(server.port())) {
      proxy.use((link, request) -> link.cut());
      fails(() -> open(location + " port=" + proxy.port()), "08000", "cannot be reached");
    }
  }

  @Test
  void aSqliteFileThatCannotGrowIsAFullDisk() {
    LakeConfig config = LakeConfig.of(TestCatalog.SQLITE.newLocation(directory));
    Storage storage = Storage.standard(new CacheSettings(directory, 1 << 20));
    UnaryOperator<Connection> capped =
        connection -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA max_page_count = 5");
            return connection;
          } catch (SQLException e) {
            throw new IllegalStateException(e);
          }
        };
    fails(() -> Lake.open(config, storage, capped), "53100", "out of disk space");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite:", "duckdb:"})
  void aFileThatIsNoDatabaseIsNamed(String kind) throws IOException {
    Path file = Files.writeString(directory.resolve("poem.db"), "No database. ".repeat(2000));
    fails(() -> open(kind + file), "58000", "poem.db");
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void aWaitForTheLockTimesOutOrIsCancelled(TestCatalog catalog) throws Exception {
    String database = catalog == TestCatalog.POSTGRES ? server.newDatabase() : "";
    String location =
        database.isEmpty() ? catalog.newLocation(directory) : server.location(database);
    try (Lake patient = open(location);
        LocalWriter hasty =
            LocalWriter.on(Site.local(location, directory).with("META_LOCK_TIMEOUT 300"));
        Connection holder =
            database.isEmpty()
                ? DriverManager.getConnection("jdbc:" + location)
                : server.connect(database);
        Statement statement = holder.createStatement()) {
      statement.execute(
          database.isEmpty()
              ? "BEGIN IMMEDIATE"
              : "BEGIN; LOCK ducklake_metadata IN EXCLUSIVE MODE");
      fails(() -> write(hasty.lake()), "55P03", "write lock");

      Cancellation cancellation = new Cancellation();
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(cancellation::request);
      fails(() -> cancellation.run(() -> write(patient)), "57014", "ancelled");
      statement.execute("ROLLBACK");
      assertThat(write(patient)).isEmpty();
    }
  }

  private Lake open(String location) {
    return Lake.open(LakeConfig.of(location).withDataPath(directory.resolve("data") + "/"));
  }

  private static Optional<Snapshot> write(Lake lake) {
    return lake.transact(change -> change.setOption(LakeOption.DATA_INLINING_ROW_LIMIT, "5"));
  }

  private static void fails(ThrowingCallable work, String sqlState, String cause) {
    assertThatThrownBy(work)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2")
        .isInstanceOfSatisfying(
            LakeException.class,
            e -> assertThat(e.code().sqlState()).as(e.getMessage()).isEqualTo(sqlState));
  }
}
