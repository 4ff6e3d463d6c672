package dev.pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.cli.Program.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class JavaExampleIT {
  @Test
  void exampleRunsWithOnlyTheJar(@TempDir Path directory) throws Exception {
    Outcome outcome =
        new Program(directory)
            .runInShell(
                "\"$JAVA\" -Djava.io.tmpdir=. -cp \"$JAR\" \"$ROOT/examples/JavaApi.java\"");
    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.status()).isZero();
    assertThat(outcome.out().lines())
        .startsWith(
            "Large flock: {species=pintail, birds=120}", "Rows now: 356", "Rows at first: 365");
  }
}
