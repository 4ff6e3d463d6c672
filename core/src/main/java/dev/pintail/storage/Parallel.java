package dev.pintail.storage;

import dev.pintail.model.Cancellation;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Overlaps calls that mostly wait for a disk or the network. */
public final class Parallel {
  /** One for the process, as it has no limit and keeps no idle thread for long. */
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "pintail-io");
            thread.setDaemon(true);
            return thread;
          });

  private Parallel() {}

  /**
   * After a failure it starts nothing more, waits for what has started, and throws that failure.
   */
  public static <T> void forEach(Collection<T> items, int width, Consumer<T> action) {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          for (T item = waiting.poll();
              item != null && failure.get() == null;
              item = waiting.poll()) {
            try {
              action.accept(item);
            } catch (RuntimeException e) {
              failure.compareAndSet(null, e);
            }
          }
        };
    Cancellation cancellation = Cancellation.current();
    Supplier<Boolean> helper =
        () -> {
          worker.run();
          return true;
        };
    List<CompletableFuture<Boolean>> helpers =
        IntStream.range(1, Math.min(width, items.size()))
            .mapToObj(
                unused -> CompletableFuture.supplyAsync(() -> cancellation.run(helper), THREADS))
            .toList();
    worker.run();
    helpers.forEach(CompletableFuture::join);
    RuntimeException first = failure.get();
    if (first != null) {
      throw first;
    }
  }
}
