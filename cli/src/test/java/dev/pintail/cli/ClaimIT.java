package dev.pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.cli.Program.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code pintail claim}. */
class ClaimIT {
  @TempDir Path directory;

  @Test
  void aCopyWhoseFilesWereMovedIsClaimedWithTheirNewPlace() throws Exception {
    Program program = new Program(directory);
    program.run(
        "sqlite:lake.db",
        "-c",
        """
        CALL set_option('delete_older_than', '0 seconds');
        CREATE TABLE t AS FROM range(100); INSERT INTO t FROM range(100); CALL merge_adjacent_files()
        """);
    Files.copy(directory.resolve("lake.db"), directory.resolve("copy.db"));
    Outcome refused = program.run("maintain", "sqlite:copy.db");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("No file was deleted", "pintail claim");

    Files.move(directory.resolve("lake.db.files"), directory.resolve("moved"));
    assertThat(program.run("claim", "sqlite:copy.db", "--data-path", "moved").status()).isZero();
    assertThat(program.run("maintain", "sqlite:copy.db").out()).contains("2 unused files");
  }
}
