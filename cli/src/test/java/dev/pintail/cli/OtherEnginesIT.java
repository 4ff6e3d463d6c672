package dev.pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.cli.Program.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The commands publish, serve and import, from the jar. */
@EnabledOnOs(OS.LINUX)
class OtherEnginesIT {
  @TempDir Path directory;

  @Test
  void aTableIsPublishedServedAndImported() throws Exception {
    Program program = new Program(directory);
    Outcome published =
        program.runInShell(
            """
            set -e
            "$JAVA" -Xlog:class+load:file=classes.txt -jar "$JAR" sqlite:lake.db \\
              -c 'CREATE TABLE t AS FROM range(20); DELETE FROM t WHERE range > 1' > created.txt
            location=$(pintail publish sqlite:lake.db t --format delta | tail -n 1)
            test -d "$location/_delta_log"
            pintail import sqlite:other.db mine "$location" --format csv
            """);
    assertThat(published.out()).as(published.err()).contains("main,mine,1,0,1");
    assertThat(Files.readString(directory.resolve("classes.txt")))
        .contains("dev.pintail.sql.Session")
        .doesNotContain("org.apache.iceberg", "dev.pintail.bridge.internal.view");

    Program server = new Program(Files.createDirectory(directory.resolve("server")));
    ProcessBuilder serve = server.pintail("serve", "sqlite:../lake.db", "--port", "0");
    serve.environment().put("PINTAIL_TOKEN", "sesame");
    Process process = serve.start();
    try {
      server.await(() -> server.output().endsWith("\n") || !process.isAlive());
      assertThat(server.output())
          .startsWith("Serving an Iceberg REST catalog at http://127.0.0.1:");
      String url = server.output().substring(server.output().indexOf("http")).strip();
      Outcome imported =
          program.run(
              "import",
              "sqlite:other.db",
              url,
              "--no-copy",
              "--token",
              "sesame",
              "--format",
              "csv");
      assertThat(imported.out()).as(imported.err()).contains("main,t,2,1,0");
    } finally {
      process.destroy();
    }
    assertThat(server.finish(process, "").err()).doesNotContain("sesame", "Exception");
  }
}
