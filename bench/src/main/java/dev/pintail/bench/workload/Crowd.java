package dev.pintail.bench.workload;

import dev.pintail.bench.commit.Appenders;
import dev.pintail.bench.commit.Audit;
import dev.pintail.bench.commit.Tally;
import dev.pintail.bench.harness.Bench;
import dev.pintail.bench.harness.Catalog;
import dev.pintail.bench.harness.Contender;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Workers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Processes that append to one table at once. */
final class Crowd implements AutoCloseable {
  private final Workers<Appenders> processes = new Workers<>();
  private final List<Tally> rounds = new ArrayList<>();

  void start(
      Bench bench,
      Contender contender,
      Catalog catalog,
      int processCount,
      int threads,
      boolean independent)
      throws IOException {
    LakeAddress lake = bench.newLake(catalog);
    for (int process = 0; process < processCount; process++) {
      int firstWriter = process * threads;
      processes.add(
          bench
              .launcher()
              .start(
                  contender,
                  () -> new Appenders(contender, lake, firstWriter, threads, independent)));
    }
    processes.all().get(0).run(Appenders::createTable);
  }

  double commitsPerSecond(Duration period) throws IOException {
    Tally round =
        Tally.ofConcurrent(
            processes.all().stream()
                .<Callable<Tally>>map(
                    process -> () -> process.call(writers -> writers.appendFor(period)))
                .toList());
    rounds.add(round);
    return round.inTime() * 1000.0 / period.toMillis();
  }

  Tally tally() {
    return Tally.sum(rounds);
  }

  Audit audit() throws IOException {
    Tally all = tally();
    return processes.all().get(0).call(writers -> writers.audit(all));
  }

  @Override
  public void close() {
    processes.close();
  }
}
