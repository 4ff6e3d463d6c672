package dev.pintail.bench.harness;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Times operations against each other. All get the same time to warm up, and then take turns. */
public record Race(Launcher launcher, Duration warmUp, int rounds, Duration turn) {
  /** An operation, and the contender in whose JVM it runs. */
  public record Entry(Contender contender, Factory<Operation> operation) {
    public Factory<Loop> loop() {
      Factory<Operation> factory = operation;
      return () -> new Loop(factory.create());
    }
  }

  /** For operations that take seconds each. */
  public Race shortened() {
    return new Race(launcher, warmUp, Math.min(rounds, 3), turn);
  }

  /**
   * Each entry's median over the rounds, in the order given, which is also the order of setting up.
   */
  public List<Timing> run(List<Entry> entries) throws IOException {
    try (Workers<Loop> workers = new Workers<>()) {
      List<List<Double>> samples = new ArrayList<>();
      for (Entry entry : entries) {
        workers.add(launcher.start(entry.contender(), entry.loop()));
        samples.add(new ArrayList<>());
      }
      for (Worker<Loop> worker : workers.all()) {
        meanMillis(worker, warmUp);
      }
      for (int round = 0; round < rounds; round++) {
        for (int place = 0; place < entries.size(); place++) {
          int index = (round + place) % entries.size();
          samples.get(index).add(meanMillis(workers.all().get(index), turn));
        }
      }
      List<Timing> timings = new ArrayList<>();
      for (int index = 0; index < entries.size(); index++) {
        Worker<Loop> worker = workers.all().get(index);
        timings.add(
            new Timing(
                entries.get(index).contender(),
                Timing.median(samples.get(index)),
                worker.peakMegabytes()));
        worker.run(Loop::verify);
      }
      return timings;
    }
  }

  private static double meanMillis(Worker<Loop> worker, Duration period) throws IOException {
    return worker.call(loop -> loop.meanMillis(period));
  }
}
