package dev.pintail.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.cli.Program.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ScriptIT {
  private static final String LAKE = "sqlite:lake.db";

  @TempDir Path directory;
  private Program program;

  @BeforeEach
  void prepare() {
    program = new Program(directory);
  }

  @Test
  void scriptsRunInOrderOnALakeThatLasts() throws Exception {
    Files.writeString(directory.resolve("load.sql"), "\uFEFFINSERT INTO t\r\nVALUES ('東京');\r\n");
    Outcome first =
        program.runInShell(
            "pintail sqlite:lake.db --data-path files --format csv -c '-- a comment\n"
                + "CREATE TABLE t (city TEXT)' -f load.sql -c \"SELECT city, 'é' AS e FROM t\"");
    assertThat(first.out()).isEqualTo("city,e\r\n東京,é\r\n");
    assertThat(first.err())
        .startsWith("Created the lake sqlite:lake.db")
        .contains("files/")
        .hasLineCount(1);

    Process second = program.pintail("ducklake:" + LAKE, "--read-only", "--format", "json").start();
    Outcome readOnly = program.finish(second, "FROM lake.t;\nDELETE FROM t;");
    assertThat(readOnly.out()).isEqualTo("[{\"city\":\"東京\"}]\n");
    assertThat(readOnly.err())
        .startsWith("Error: standard input, line 2: ")
        .containsPattern("read.only");
  }

  @Test
  void firstFailureStopsTheScript() throws Exception {
    Files.writeString(
        directory.resolve("bad.sql"),
        "SELECT 'before';\n\nSELECT 1\nFROM missing;\nSELECT 'after';");
    Outcome outcome = program.run("-f", "bad.sql");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).contains("before").doesNotContain("after");
    assertThat(outcome.err())
        .startsWith("Error: bad.sql, line 4: ")
        .contains("missing")
        .doesNotContain("\tat ");
    assertThat(program.run("--debug", "-f", "bad.sql").err()).contains("\tat dev.pintail.");
  }

  @Test
  void unreadableScriptCreatesNoLake() throws Exception {
    Files.writeString(directory.resolve("latin.sql"), "SELECT 'café'", ISO_8859_1);
    assertThat(program.run(LAKE, "-f", "latin.sql"))
        .isEqualTo(
            new Outcome(
                1, "", "Error: Cannot read latin.sql: it is not UTF-8 text. Save it as UTF-8.\n"));
    assertThat(directory.resolve("lake.db")).doesNotExist();
  }

  @Test
  void openTransactionIsRolledBack() throws Exception {
    Outcome outcome =
        program.run(LAKE, "-c", "SELECT 1;\nBEGIN; CREATE TABLE t AS FROM range(1000)");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("line 2", "rolled back");
    assertThat(parquetFiles()).isZero();
  }

  @Test
  void signalCancelsAndLeavesNoFile() throws Exception {
    Process process =
        program
            .pintail(
                LAKE,
                "-c",
                "BEGIN; CREATE TABLE t AS FROM range(1000); SELECT 'ready'; CREATE TABLE u AS"
                    + " SELECT sum(hash(i))::DOUBLE s FROM range(1000000000000) r(i)")
            .start();
    try {
      program.await(() -> program.output().contains("ready"));
      // The statement that runs may have begun a second file.
      assertThat(parquetFiles()).isPositive();
    } finally {
      // SIGTERM takes the same path as SIGINT, which a build in the background ignores.
      process.toHandle().destroy();
    }
    Outcome outcome = program.finish(process, "");
    assertThat(outcome.status()).isEqualTo(143);
    assertThat(outcome.err()).contains("rolled back").doesNotContain("Error");
    assertThat(parquetFiles()).isZero();
  }

  @Test
  void closedPipeIsQuietButAFullDiskIsNot() throws Exception {
    assertThat(
            program.runInShell(
                "{ pintail --format csv -c 'FROM range(1000000)'; echo $? >&2; } | head -1"))
        .isEqualTo(new Outcome(0, "range\r\n", "141\n"));
    assertThat(program.runInShell("pintail -c 'SELECT 1' >/dev/full"))
        .isEqualTo(
            new Outcome(
                1, "", "Error: Cannot write to standard output: No space left on device\n"));
  }

  @Test
  void messagesShowNoPassword() throws Exception {
    Outcome outcome =
        program.runInShell(
            """
            pintail postgres:dbname=lake hunter2; echo $?
            pintail --password=hunter2; echo $?
            pintail --format postgresql://me:hunter2@localhost/lake; echo $?
            pintail --debug -c "SELECT 1 AS password 'hunter2'"; echo $?
            pintail -c "SELECT 'hunter2'::INT AS password"; echo $?
            """);
    assertThat(outcome.out()).isEqualTo("2\n2\n2\n1\n1\n");
    assertThat(outcome.err())
        .contains("Too many arguments", "Unknown option '--password'")
        .doesNotContain("hunter2");
  }

  @Test
  void describesItself() throws Exception {
    assertThat(program.run("--help").out()).contains("--data-path", "Examples:");
    assertThat(program.run("--version").out()).matches("Pintail \\d+\\.\\d+\\S+\n");
  }

  private long parquetFiles() throws Exception {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    }
  }
}
