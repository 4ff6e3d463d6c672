package dev.pintail.cli.internal.output;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pintail.engine.query.Progress;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** Draws how far long work has come, if standard error is a terminal. */
public final class ProgressBar implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int INTERVAL_MILLIS = 200;
  private static final int WIDTH = 24;
  private static final int SHUTTLE = 4;

  private final Console console;
  private final Supplier<Optional<Progress>> progress;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "pintail-progress");
            thread.setDaemon(true);
            return thread;
          });

  private int depth;
  private long startNanos;
  private boolean hasTerminal;

  @SuppressWarnings("FutureReturnValueIgnored") // A failure only ends the drawing.
  public ProgressBar(Console console, Supplier<Optional<Progress>> progress) {
    this.console = console;
    this.progress = progress;
    timer.scheduleWithFixedDelay(this::tick, PATIENCE.toMillis(), INTERVAL_MILLIS, MILLISECONDS);
  }

  /** Work may be nested in other work. */
  public synchronized void begin() {
    if (depth++ == 0) {
      startNanos = System.nanoTime();
    }
  }

  public synchronized void end() {
    if (--depth == 0) {
      console.clearStatus();
    }
  }

  @Override
  public void close() {
    timer.shutdown();
  }

  /** Work that cannot be measured gets a block that moves along. */
  static String line(Optional<Progress> progress, Duration elapsed) {
    String time =
        String.format(Locale.ROOT, "%d:%02d", elapsed.toMinutes(), elapsed.toSecondsPart());
    if (progress.isEmpty()) {
      int before = (int) (elapsed.toMillis() / INTERVAL_MILLIS % (WIDTH - SHUTTLE + 1));
      return bar(before, SHUTTLE) + "      " + time;
    }
    double fraction = Math.min(1, progress.get().fraction());
    return "%s %3s%% %s %s"
        .formatted(
            bar(0, (int) (fraction * WIDTH)),
            (int) (fraction * 100),
            time,
            progress.get().activity())
        .stripTrailing();
  }

  private static String bar(int before, int filled) {
    return "░".repeat(before) + "█".repeat(filled) + "░".repeat(WIDTH - before - filled);
  }

  private void tick() {
    if (elapsed().compareTo(PATIENCE) < 0) {
      return;
    }
    // Asked only now, as it loads a library.
    hasTerminal = hasTerminal || Terminals.showsStatus();
    if (hasTerminal) {
      draw(progress.get());
    } else {
      close();
    }
  }

  private synchronized void draw(Optional<Progress> current) {
    Duration elapsed = elapsed();
    if (elapsed.compareTo(PATIENCE) >= 0) {
      console.showStatus(line(current, elapsed));
    }
  }

  private synchronized Duration elapsed() {
    return depth == 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
