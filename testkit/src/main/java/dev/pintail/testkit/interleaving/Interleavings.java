package dev.pintail.testkit.interleaving;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Plays seeded histories. {@code -Dinterleavings.first} and {@code -Dinterleavings.seeds} choose
 * them, {@code -Dinterleavings.threads} how many run at once, and {@code -Dinterleavings.folder}
 * where their lakes are kept. {@code -Dinterleavings.steps} is their length.
 */
public final class Interleavings {
  /** Making a lake costs as much as several histories. */
  private static final int HISTORIES_PER_LAKE = 100;

  /** A long run goes on after a failure, to show whether there are others. */
  private static final int MAX_FAILURES = 20;

  private Interleavings() {}

  /**
   * Prints the tally, and gives it.
   *
   * @throws AssertionError with the seed and its steps, if a lake fails or differs from the model
   */
  public static Tally play(
      Path defaultFolder, Function<Path, Subject> lakeIn, long defaultFirst, long defaultSeeds) {
    Path folder = Path.of(System.getProperty("interleavings.folder", defaultFolder.toString()));
    long first = Long.getLong("interleavings.first", defaultFirst);
    long end = first + Long.getLong("interleavings.seeds", defaultSeeds);
    Tally tally = new Tally();
    AtomicLong next = new AtomicLong(first);
    List<AssertionError> failures = new CopyOnWriteArrayList<>();
    Runnable worker =
        () -> {
          try {
            while (next.get() < end && failures.size() < MAX_FAILURES) {
              try {
                inScratch(folder, scratch -> playOn(lakeIn.apply(scratch), next, end, tally));
              } catch (AssertionError failure) {
                System.out.println(failure.getMessage());
                failures.add(failure);
              }
            }
          } finally {
            next.set(end);
          }
        };
    CompletableFuture<?>[] workers =
        new CompletableFuture<?>[Integer.getInteger("interleavings.threads", 1)];
    Arrays.setAll(
        workers, unused -> CompletableFuture.runAsync(worker, task -> new Thread(task).start()));
    CompletableFuture.allOf(workers).join();
    System.out.println(tally);
    if (!failures.isEmpty()) {
      throw new AssertionError(failures.size() + " histories failed", failures.get(0));
    }
    return tally;
  }

  private static void inScratch(Path folder, Consumer<Path> work) {
    try {
      Path scratch = Files.createTempDirectory(folder, "lake");
      work.accept(scratch);
      try (Stream<Path> paths = Files.walk(scratch)) {
        paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void playOn(Subject lake, AtomicLong next, long end, Tally tally) {
    try (lake) {
      for (int played = 0; played < HISTORIES_PER_LAKE; played++) {
        long seed = next.getAndIncrement();
        if (seed >= end) {
          return;
        }
        List<String> script = new ArrayList<>();
        try {
          new Interleaving(lake, seed, tally, script).run();
        } catch (RuntimeException e) {
          throw new AssertionError(
              "Seed %s failed: %s%n%s".formatted(seed, e.getMessage(), String.join("\n", script)),
              e);
        }
        tally.add(Tally.Event.HISTORY, true);
      }
    }
  }
}
