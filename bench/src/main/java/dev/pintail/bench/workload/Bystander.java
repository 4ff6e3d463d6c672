package dev.pintail.bench.workload;

import dev.pintail.bench.commit.Repeaters;
import dev.pintail.bench.commit.Tally;
import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.Database;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Worker;
import dev.pintail.bench.report.Row;
import dev.pintail.bench.report.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One of Pintail's writers, and another in a second JVM that can work beside it. */
final class Bystander implements AutoCloseable {
  private final Worker<Database> own;
  private final Worker<Repeaters> rival;
  private final List<Tally> rivalRounds = new ArrayList<>();
  private long failures;

  Bystander(Bench bench, Catalog catalog) throws IOException {
    LakeAddress lake = bench.newLake(catalog);
    own = bench.launcher().start(Contender.PINTAIL, () -> Database.open(Contender.PINTAIL, lake));
    rival =
        bench.launcher().start(Contender.PINTAIL, () -> new Repeaters(Contender.PINTAIL, lake, 1));
  }

  void execute(String... statements) throws IOException {
    own.run(lake -> lake.execute(statements));
  }

  void expect(String query, long... expected) throws IOException {
    own.run(lake -> lake.expect(query, expected));
  }

  /** Times a statement in a transaction, so that it gets only one try. */
  double millisOf(String statement) throws IOException {
    double millis =
        own.call(
            lake -> {
              long start = System.nanoTime();
              return lake.commits(List.of("BEGIN", statement, "COMMIT"))
                  ? (System.nanoTime() - start) / 1e6
                  : Double.NaN;
            });
    failures += Double.isNaN(millis) ? 1 : 0;
    return millis;
  }

  void startRival(Repeaters.Work work, Duration interval) throws IOException {
    rival.run(writer -> writer.start(work, interval));
  }

  Tally stopRival() throws IOException {
    return counted(rival.call(Repeaters::stop));
  }

  Tally runRival(Repeaters.Work work, Duration interval, Duration period) throws IOException {
    return counted(rival.call(writer -> writer.runFor(work, interval, period)));
  }

  /** Of both writers. */
  Row failures(String name) {
    long all = failures + Tally.sum(rivalRounds).failed();
    return Row.ofPintail(name + ": failed", Unit.COUNT, (double) all).atMost(0);
  }

  long rivalCommits() {
    return Tally.sum(rivalRounds).acknowledged().size();
  }

  @Override
  public void close() {
    own.close();
    rival.close();
  }

  private Tally counted(Tally round) {
    rivalRounds.add(round);
    return round;
  }
}
