package dev.pintail.bench.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Workers that stop together. */
public final class Workers<T extends AutoCloseable> implements AutoCloseable {
  private final List<Worker<T>> workers = new ArrayList<>();

  public void add(Worker<T> worker) {
    workers.add(worker);
  }

  public List<Worker<T>> all() {
    return Collections.unmodifiableList(workers);
  }

  @Override
  public void close() {
    workers.forEach(Worker::close);
  }
}
