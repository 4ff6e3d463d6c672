package dev.pintail.spark.internal.lake;

import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;

/** Runs work on the executors. */
public final class SparkTasks {
  private SparkTasks() {}

  /**
   * One task for each input. Spark retries those that fail, and exactly one result of each comes
   * back.
   */
  public static <T, R> List<R> map(List<T> inputs, Function<T, R> work) {
    if (inputs.isEmpty()) {
      return List.of();
    }
    return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext())
        .parallelize(inputs.stream().map(Parcel::new).toList(), inputs.size())
        .map(input -> new Parcel<>(work.call(input.open())))
        .collect()
        .stream()
        .map(Parcel::open)
        .toList();
  }
}
