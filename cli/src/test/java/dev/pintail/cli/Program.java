package dev.pintail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Runs the real jar in a directory of its own, with no locale, and away from the user's files. */
final class Program {
  static final Path JAR = Path.of(System.getProperty("pintail.jar"));
  static final Path ROOT = Path.of(System.getProperty("pintail.root")).normalize();
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Only stops a test that hangs. */
  private static final int PATIENCE_SECONDS = 120;

  record Outcome(int status, String out, String err) {}

  private final Path directory;

  Program(Path directory) {
    this.directory = directory;
  }

  Outcome run(String... arguments) throws Exception {
    return finish(pintail(arguments).start(), "");
  }

  /** In the command, {@code pintail} runs the jar. */
  Outcome runInShell(String command) throws Exception {
    // Through a file, as this JVM's own locale could damage an argument.
    Path script =
        Files.writeString(
            directory.resolve("command.sh"),
            "pintail() { \"$JAVA\" -jar \"$JAR\" \"$@\"; }\n" + command);
    return finish(process(List.of("/bin/sh", script.toString())).start(), "");
  }

  ProcessBuilder pintail(String... arguments) {
    List<String> command = new ArrayList<>(List.of(JAVA, "-jar", JAR.toString()));
    command.addAll(List.of(arguments));
    return process(command);
  }

  ProcessBuilder process(List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(directory.resolve("stdout").toFile())
            .redirectError(directory.resolve("stderr").toFile());
    Map<String, String> environment = builder.environment();
    environment.remove("JAVA_TOOL_OPTIONS");
    environment.put("LC_ALL", "C");
    environment.put("XDG_CACHE_HOME", JAR.resolveSibling("test-cache").toString());
    environment.put("XDG_STATE_HOME", directory.resolve("state").toString());
    environment.put("JAVA", JAVA);
    environment.put("JAR", JAR.toString());
    environment.put("ROOT", ROOT.toString());
    return builder;
  }

  Outcome finish(Process process, String input) throws Exception {
    try {
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      assertThat(process.waitFor(PATIENCE_SECONDS, SECONDS)).as("the process ended").isTrue();
      return new Outcome(
          process.exitValue(), output(), Files.readString(directory.resolve("stderr")));
    } finally {
      process.destroyForcibly();
    }
  }

  /** What the last process has printed so far. */
  String output() throws IOException {
    return new String(Files.readAllBytes(directory.resolve("stdout")), UTF_8);
  }

  void await(Callable<Boolean> condition) throws Exception {
    for (int attempt = 0; !condition.call(); attempt++) {
      assertThat(attempt)
          .as("still waiting, after: %s", output())
          .isLessThan(PATIENCE_SECONDS * 50);
      Thread.sleep(20);
    }
  }
}
