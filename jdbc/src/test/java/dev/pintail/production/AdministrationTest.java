package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Roles with few rights, restores and mounts around a lake in PostgreSQL. */
class AdministrationTest {
  private static final String FILL = "CREATE TABLE t AS FROM range(100) r(i);";
  private static final String SUM = "SELECT sum(i) FROM t";
  private static final String CLEAN_UP = "CALL cleanup_old_files(cleanup_all => true);";
  private static final String DROP =
      "DROP TABLE t; CALL expire_snapshots(older_than => now() + INTERVAL 1 DAY);";

  private final TestPostgres server = TestPostgres.shared();
  private final String database = server.newDatabase();
  private final String role = "plain_" + database;
  private final String asOwner = server.location(database);
  private final String asRole = asOwner.replace("user=postgres", "user=" + role);

  @TempDir Path directory;
  private Path data;
  private User owner;
  private User other;

  @BeforeEach
  void connect() {
    server.run(database, "CREATE ROLE %s LOGIN".formatted(role));
    data = directory.resolve("data");
    owner = new User(directory.resolve("cache"));
    other = new User(directory.resolve("cache"));
  }

  @AfterEach
  void close() {
    owner.close();
    other.close();
  }

  @Test
  void aRoleCreatesAndCopiesALakeInSchemasThatItWasGiven() {
    server.run(
        database,
        "CREATE SCHEMA sales; CREATE SCHEMA backup",
        "GRANT USAGE, CREATE ON SCHEMA sales, backup TO " + role);
    other.run(attach(asRole, "sales") + FILL);
    other.run(
        "CALL lake.copy('%s', data_path => '%s', metadata_schema => 'backup')"
            .formatted(asRole, directory.resolve("backup")));
    other.run("ATTACH 'ducklake:%s' AS b (METADATA_SCHEMA 'backup'); USE b".formatted(asRole));
    assertThat(other.row(SUM)).isEqualTo("4950");
  }

  @Test
  void aRoleThatMayNotUseTheSchemaIsToldSo() {
    owner.run(attach(asOwner, "Big Sales"));
    assertThat(other.fails(attach(asRole, "Big Sales")))
        .hasMessageContaining("no USAGE on the schema \"Big Sales\"");
  }

  @Test
  void anAdministratorsChangesLockNoRoleOut() {
    String reader = "reader_" + database;
    server.run(database, "GRANT CREATE ON SCHEMA public TO " + role);
    other.attach(asRole, data).run(FILL);
    server.run(
        database,
        "CREATE ROLE %s LOGIN".formatted(reader),
        "GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + reader);
    owner.attach(asOwner, data).run("DELETE FROM t WHERE i = 50; CREATE TABLE u AS SELECT 7 AS a");

    try (User reading = new User(directory.resolve("cache"))) {
      reading.attach(asOwner.replace("user=postgres", "user=" + reader), data);
      assertThat(reading.row("SELECT sum(i), max(a) FROM t, u")).isEqualTo("4900|7");
      assertThat(reading.fails("INSERT INTO u VALUES (1)").code()).isEqualTo(ErrorCode.PERMISSION);
    }
    other.run("DROP TABLE u;" + DROP);
    assertThat(
            server.run(
                database, "SELECT count(*) FROM pg_tables WHERE tablename ~ 'inlined.*[0-9]'"))
        .isEqualTo("0");
  }

  @Test
  void aClaimThatTheCatalogRefusesLeavesTheOwnerAsItWas() throws IOException {
    owner.attach(asOwner, data).run(FILL + CLEAN_UP);
    server.run(database, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + role);
    assertThat(other.attach(asRole, data).fails("CALL lake.claim_data_path()").code())
        .isEqualTo(ErrorCode.PERMISSION);
    owner.run(DROP + CLEAN_UP);
    assertThat(Folders.parquetFiles(data)).isEmpty();
  }

  @Test
  void cleanupWhereTheFilesAreNotMountedChangesNothing() throws IOException {
    owner.attach(asOwner, data).run(FILL + CLEAN_UP + DROP);
    Path away = Files.move(data, directory.resolve("away"));
    assertThat(owner.fails(CLEAN_UP)).hasMessageContaining("files are not there");
    Files.move(away, data);
    owner.run(CLEAN_UP);
    assertThat(Folders.parquetFiles(data)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDumpThatIsRestoredOverTheLakeUndoesLaterDeletesAndTables(boolean byRunningWriter) {
    owner.attach(asOwner, data).run(FILL);
    dump();
    owner.run("DELETE FROM t WHERE i = 5; CREATE TABLE lost AS SELECT 1 AS a");
    restoreOverTheLake();
    assertThat(other.attach(asOwner, data).row(SUM)).isEqualTo("4950");

    User writer = byRunningWriter ? owner : other;
    writer.run("INSERT INTO t FROM range(100); CREATE TABLE kept AS SELECT 'x' AS b");
    try (User later = new User(directory.resolve("cache")).attach(asOwner, data)) {
      for (User reader : new User[] {owner, other, later}) {
        assertThat(reader.row(SUM)).isEqualTo("9900");
        assertThat(reader.row("FROM kept")).isEqualTo("x");
      }
    }
  }

  @Test
  void aClaimAfterSuchARestoreLeavesNoLostDeleteForOtherPrograms() {
    owner.attach(asOwner, data).run(FILL);
    dump();
    owner.run("DELETE FROM t WHERE i = 5");
    restoreOverTheLake();
    owner.run("CALL lake.claim_data_path()");
    assertThat(server.run(database, "SELECT count(*) FROM ducklake_inlined_delete_1"))
        .isEqualTo("0");
  }

  private String attach(String location, String schema) {
    return "ATTACH 'ducklake:%s' AS lake (DATA_PATH '%s', METADATA_SCHEMA '%s'); USE lake;"
        .formatted(location, data, schema);
  }

  private void dump() {
    server.run(database, "CREATE SCHEMA dump");
    copyTables("public", "dump");
  }

  /** As the script of {@code pg_dump --clean} does it, which a build may lack. */
  private void restoreOverTheLake() {
    copyTables("dump", "public");
  }

  private void copyTables(String from, String to) {
    server.run(
        database,
        """
        DO $$ DECLARE t text; BEGIN
          FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = '%1$s' ORDER BY 1 LOOP
            EXECUTE replace('DROP TABLE IF EXISTS %2$s.@; CREATE TABLE %2$s.@ (LIKE %1$s.@ INCLUDING ALL);
              INSERT INTO %2$s.@ SELECT * FROM %1$s.@', '@', t);
          END LOOP;
        END $$
        """
            .formatted(from, to));
  }
}
