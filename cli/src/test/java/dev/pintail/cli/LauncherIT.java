package dev.pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.cli.Program.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher in a small checkout, whose Maven only copies the jar that is under test. */
@EnabledOnOs(OS.LINUX)
class LauncherIT {
  @TempDir Path directory;
  private Program program;

  @BeforeEach
  void checkOut() throws Exception {
    program = new Program(directory);
    Outcome outcome =
        program.runInShell(
            """
            set -e
            mkdir -p bin 'check out/cli/src/main' 'check out/cli/src/build' 'check out/examples'
            ln -s '../check out/pintail' bin/link
            printf '#!/bin/sh\\ncat; cp "$JAR" cli/target/pintail.jar\\n' >bin/mvn
            chmod +x bin/mvn
            cd 'check out'
            cp "$ROOT/pintail" .
            touch pom.xml cli/pom.xml examples/tour.sql
            """);
    assertThat(outcome).isEqualTo(new Outcome(0, "", ""));
  }

  @Test
  void buildsOnlyWhenSourcesAreNewerAndKeepsDirectoryAndInput() throws Exception {
    String run =
        "echo \"SELECT 'é' AS e\" | PATH=$PWD/bin:$PATH PINTAIL_JAVA_OPTS='-Xmx200m -Xss2m' link"
            + " sqlite:湖.db --format csv && test -f 湖.db";
    Outcome first = program.runInShell(run);
    assertThat(first.out()).isEqualTo("e\r\né\r\n");
    assertThat(first.err()).contains("Building", "Created the lake sqlite:湖.db");

    assertThat(program.runInShell(run)).isEqualTo(new Outcome(0, "e\r\né\r\n", ""));

    Outcome edited =
        program.runInShell(
            "touch 'check out/cli/src/main/New.java'; printf '#!/bin/sh\\n"
                + "echo no good; exit 1' >bin/mvn; "
                + run);
    assertThat(edited.status()).isEqualTo(1);
    assertThat(edited.out()).isEmpty();
    assertThat(edited.err()).contains("no good", "The build failed");
  }

  @Test
  void saysWhichToolIsMissing() throws Exception {
    Outcome outcome =
        program.runInShell(
            """
            JAVA_HOME=$PWD bin/link
            printf '#!/bin/sh\\necho openjdk version \\\\"11.0.2\\\\" >&2' >bin/java; chmod +x bin/java
            JAVA_HOME=$PWD bin/link
            rm bin/java bin/mvn
            for tool in readlink dirname locale ls find sed mkdir ln rm; do cp "$(command -v $tool)" bin; done
            JAVA_HOME= PATH=$PWD/bin bin/link
            JAVA_HOME=${JAVA%/bin/java} PATH=$PWD/bin bin/link
            """);
    assertThat(outcome.err())
        .containsSubsequence(
            "has no bin/java", "needs Java 17", "Java was not found", "Maven was not found")
        .hasLineCount(4);
  }
}
