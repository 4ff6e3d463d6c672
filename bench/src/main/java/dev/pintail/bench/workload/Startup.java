package dev.pintail.bench.workload;

import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Checks;
import dev.pintail.bench.harness.Timing;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The pintail command, from start to exit. */
final class Startup {
  private Startup() {}

  static List<Row> run(Bench bench) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
                bench.launcher().home().resolveSibling("pintail").toString(),
                bench.newLake(Catalog.SQLITE).location(),
                "--format",
                "csv",
                "-c",
                "SELECT 1")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    // The first run builds the command and creates the lake.
    millis(command);
    List<Double> times = new ArrayList<>();
    for (int repeat = 0; repeat < bench.size(7, 1); repeat++) {
      times.add(millis(command));
    }
    return List.of(
        Row.ofPintail(
                "Warm `pintail LAKE -c 'SELECT 1'`, SQLite",
                Unit.MILLISECONDS,
                Timing.median(times))
            .atMost(1000));
  }

  private static double millis(ProcessBuilder command) throws IOException {
    long start = System.nanoTime();
    Process process = command.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    int status = process.onExit().join().exitValue();
    double elapsed = (System.nanoTime() - start) / 1e6;
    Checks.expect("the exit status", 0, status);
    Checks.expect("the output", List.of("1", "1"), output.lines().toList());
    return elapsed;
  }
}
