package dev.pintail.bench.harness;

import java.io.Serializable;

/** Makes an object inside a worker's JVM. All that it captures must be serializable. */
@FunctionalInterface
public interface Factory<T> extends Serializable {
  T create() throws Exception;
}
