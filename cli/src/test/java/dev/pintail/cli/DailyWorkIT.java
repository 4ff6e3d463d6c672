package dev.pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.pintail.cli.Program.Outcome;
import dev.pintail.storage.LocalFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The commands for history and upkeep. This process prepares their lakes and looks at them
 * afterwards.
 */
class DailyWorkIT {
  private static final String LAKE = "sqlite:lake.db";

  @TempDir Path directory;
  private Program program;
  private Connection lake;

  @BeforeEach
  void prepare() throws SQLException {
    program = new Program(directory);
    lake =
        DriverManager.getConnection("jdbc:pintail:ducklake:sqlite:" + directory.resolve("lake.db"));
    sql(
        """
        CREATE TABLE t AS SELECT range AS k, 'old' AS v FROM range(20);
        BEGIN; UPDATE t SET v = 'new' WHERE k = 1; DELETE FROM t WHERE k = 2;
        CALL set_commit_message('ana', 'Fix one' || chr(27) || '[2J'); COMMIT
        """);
  }

  @AfterEach
  void close() throws SQLException {
    lake.close();
  }

  @Test
  void aMistakeIsFoundAndUndone() throws Exception {
    sql("ALTER TABLE t ADD w INT; UPDATE t SET v = 'newer' WHERE k = 1");
    assertThat(
            program
                .run("log", LAKE, "t", "--until", "2", "-n", "1")
                .out()
                .replaceAll("Date: .*", "Date"))
        .isEqualTo(
            """
            snapshot 2
            Author: ana
            Date

                Fix one\\u001b[2J

              changed table main.t: 1 row updated, 1 row deleted
            """);

    Outcome diff = program.run("diff", LAKE, "t", "1", "3", "--format", "csv");
    assertThat(diff.out().lines())
        .containsExactly(
            "rowid,change_type,k,v,w",
            "1,update_preimage,1,old,",
            "1,update_postimage,1,new,",
            "2,delete,2,old,");
    assertThat(diff.err()).isEqualTo("Snapshot 3 altered table main.t: added column w INTEGER\n");

    assertThat(program.run("revert", LAKE, "4", "-m", "It's wrong").err())
        .isEqualTo("Committed snapshot 5.\n");
    assertThat(
            sql(
                "SELECT v || ', ' || (SELECT commit_message FROM log(max_count => 1)) FROM t WHERE"
                    + " k = 1"))
        .isEqualTo("new, It's wrong");

    sql("DROP TABLE t");
    assertThat(program.run("restore", LAKE, "t", "1", "--format", "json").out())
        .contains("\"rows_inserted\":20");
    assertThat(sql("SELECT count(*) FROM t WHERE v = 'old'")).isEqualTo("20");
  }

  @Test
  void aFollowerResumesAndReportsAGap() throws Exception {
    Process follower =
        program
            .pintail(
                "changes",
                LAKE,
                "t",
                "--follow",
                "--cursor",
                "cursor",
                "--after",
                "1",
                "--interval",
                "0.05",
                "--format",
                "json")
            .start();
    try {
      awaitCursor(2);
      sql(
          "CALL flush_inlined_data(); CALL rewrite_data_files(delete_threshold => 0); INSERT INTO t"
              + " VALUES (20, 'live')");
      awaitCursor(5);
    } finally {
      follower.destroyForcibly().waitFor();
    }
    assertThat(program.output().lines())
        .containsExactly(
            "{\"snapshot_id\":2,\"rowid\":1,\"change_type\":\"update_preimage\",\"k\":1,\"v\":\"old\"}",
            "{\"snapshot_id\":2,\"rowid\":1,\"change_type\":\"update_postimage\",\"k\":1,\"v\":\"new\"}",
            "{\"snapshot_id\":2,\"rowid\":2,\"change_type\":\"delete\",\"k\":2,\"v\":\"old\"}",
            "{\"snapshot_id\":5,\"rowid\":20,\"change_type\":\"insert\",\"k\":20,\"v\":\"live\"}");

    String[] resume = {
      "changes", LAKE, "t", "--cursor", "cursor", "--after", "1", "--format", "json"
    };
    assertThat(program.run(resume)).isEqualTo(new Outcome(0, "[]\n", ""));

    sql("DELETE FROM t WHERE k = 20; ALTER TABLE t RENAME TO u");
    Outcome renamed = program.run(resume);
    assertThat(renamed.out()).contains("\"snapshot_id\":6").hasLineCount(1);
    assertThat(renamed.err()).contains("renamed in snapshot 7", "main.u");

    sql("INSERT INTO u VALUES (21, ''); CALL expire_snapshots(older_than => now())");
    Outcome gap = program.run("changes", LAKE, "u", "--cursor", "cursor", "--follow");
    assertThat(gap.status()).isEqualTo(1);
    assertThat(gap.err()).contains("after snapshot 6 have a gap");
  }

  @Test
  void healthAdvisesAndMaintainActs() throws Exception {
    String name = "<script>alert('$x')</script>";
    sql("CREATE TABLE \"%s\" (k INT); COMMENT ON TABLE t IS '\"><img src=x>'".formatted(name));
    sql("INSERT INTO \"%s\" FROM range(20);".formatted(name).repeat(6));
    Outcome health = program.run("health", LAKE, "--verify", "--html", "page.html");
    assertThat(health.status()).isZero();
    assertThat(health.out())
        .contains("6 files under 32 MB could be merged into 1", "No retention is set", "Verified");

    Document page = Jsoup.parse(directory.resolve("page.html"));
    assertThat(page.select("script, img, link, [src], [href]")).isEmpty();
    assertThat(page.select("#tables").text()).contains(name, "\"><img src=x>");
    assertThat(page.select("#snapshots li")).hasSize(11);
    assertThat(page.select("#timeline i, #sizes i")).hasSizeGreaterThan(2);

    // The command that it gives works as it stands.
    Outcome maintained = program.runInShell(page.select("#advice code").get(0).wholeText());
    assertThat(maintained.out()).containsPattern("merge .*6 small files into 1 .* 6 │ +1 │");

    Files.delete(Path.of(sql("SELECT data_file FROM list_files('t')")));
    Outcome damaged = program.run("health", LAKE, "--verify", "--format", "json");
    assertThat(damaged.status()).isEqualTo(1);
    JsonObject report = JsonParser.parseString(damaged.out()).getAsJsonObject();
    assertThat(report.getAsJsonArray("tables")).hasSize(2);
    assertThat(report.getAsJsonArray("advice")).singleElement().asString().contains("no_retention");
    assertThat(report.getAsJsonArray("problems"))
        .singleElement()
        .asString()
        .contains("main.t", "missing");
  }

  @Test
  void aCopyIsALakeOfItsOwn() throws Exception {
    assertThat(program.run("copy", LAKE, "sqlite:backup.db", "--format", "csv").out().lines())
        .element(1)
        .asString()
        .startsWith(
            "sqlite:backup.db,%s/backup.db.files/,2,3,1,".formatted(directory.toRealPath()));
    LocalFile.deleteScratch(directory.resolve("lake.db.files"));
    sql("ATTACH 'ducklake:sqlite:%s' AS backup".formatted(directory.resolve("backup.db")));
    assertThat(sql("SELECT count(v) FROM backup.t AT (VERSION => 1)")).isEqualTo("20");
  }

  @Test
  void aMistypedLakeIsNotCreated() throws Exception {
    Outcome outcome = program.run("maintain", "sqlite:typo.db");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("There is no lake");
    assertThat(directory.toFile().list()).noneMatch(name -> name.startsWith("typo"));
  }

  private void awaitCursor(long snapshot) throws Exception {
    Path cursor = directory.resolve("cursor");
    program.await(
        () ->
            Files.exists(cursor)
                && Files.readString(cursor).contains("\"snapshot_id\":" + snapshot + ","));
  }

  /** Runs a script, and gives the first value of its first statement, if that has one. */
  private String sql(String script) throws SQLException {
    try (Statement statement = lake.createStatement()) {
      return statement.execute(script) && statement.getResultSet().next()
          ? statement.getResultSet().getString(1)
          : "";
    }
  }
}
