package dev.pintail.bench.commit;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * What writers saw.
 *
 * @param acknowledged the ids of the rows whose commits succeeded
 * @param inTime how many of those ended before the deadline
 */
public record Tally(List<Long> acknowledged, long inTime, long failed, double slowestMillis)
    implements Serializable {
  public static Tally sum(List<Tally> parts) {
    return new Tally(
        parts.stream().flatMap(part -> part.acknowledged().stream()).toList(),
        parts.stream().mapToLong(Tally::inTime).sum(),
        parts.stream().mapToLong(Tally::failed).sum(),
        parts.stream().mapToDouble(Tally::slowestMillis).max().orElse(0));
  }

  /** Runs writers at the same time, and adds up what they saw. */
  public static Tally ofConcurrent(List<Callable<Tally>> writers) throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(writers.size());
    try {
      List<Tally> parts = new ArrayList<>();
      for (Future<Tally> writer : threads.invokeAll(writers)) {
        parts.add(writer.get());
      }
      return sum(parts);
    } catch (ExecutionException e) {
      throw new IOException(String.valueOf(e.getCause()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted", e);
    } finally {
      threads.shutdownNow();
    }
  }
}
