package dev.pintail.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.RandomValues;
import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.model.value.Bucketing;
import dev.pintail.model.value.DuckSql;
import dev.pintail.testkit.TestCatalog;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The engine puts a row in the bucket in which the core will look for it. */
class PartitionValuesTest {
  private static final Transform BUCKET = Transform.bucket(1_000_003);
  private static final int ROWS = 6;
  private static final int KEYS_PER_TABLE = 10;
  private static final String STORED_VALUES =
      """
      SELECT v.partition_value
      FROM lake.t
      JOIN __ducklake_metadata_lake.ducklake_data_file f ON ends_with(t.filename, f.path)
      JOIN __ducklake_metadata_lake.ducklake_file_partition_value v USING (data_file_id)
      ORDER BY t.id, v.partition_key_index
      """;

  @Property(tries = 1, seed = "1", shrinking = ShrinkingMode.OFF)
  void storedBucketsAreThoseOfBucketing(@ForAll long seed) {
    RandomValues random = new RandomValues(new Random(seed));
    List<Type> types =
        Stream.concat(
                RandomValues.scalarTypes().stream(),
                Stream.generate(() -> random.nestedType(2)).limit(6))
            .filter(StoredValuesTest::isInFormat10)
            .toList();
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      lake.inlineUpTo(0);
      lake.run("SET TimeZone = 'Asia/Kathmandu'");
      for (int first = 0; first < types.size(); first += KEYS_PER_TABLE) {
        check(lake, types.subList(first, Math.min(types.size(), first + KEYS_PER_TABLE)), random);
      }
    }
  }

  @Example
  void aValueTooLongForADirectoryNameIsStoredWhole() {
    String text = "鴨".repeat(100);
    try (ScratchLake lake = new ScratchLake(TestCatalog.SQLITE)) {
      lake.inlineUpTo(0);
      lake.run(
          "CREATE TABLE lake.t (id INTEGER, c VARCHAR)",
          "ALTER TABLE lake.t SET PARTITIONED BY (c)",
          "INSERT INTO lake.t VALUES (1, '%sa'), (2, '%sb'), (3, 'c')".formatted(text, text));
      assertThat(lake.rows(STORED_VALUES))
          .containsExactly(List.of(text + "a"), List.of(text + "b"), List.of("c"));
    }
  }

  private static void check(ScratchLake lake, List<Type> types, RandomValues random) {
    List<List<Object>> columns = types.stream().map(type -> random.values(type, ROWS)).toList();
    List<Integer> keys = IntStream.range(0, types.size()).boxed().toList();
    lake.run(
        keys.stream()
            .map(key -> "c" + key + " " + types.get(key).sql())
            .collect(joining(", ", "CREATE OR REPLACE TABLE lake.t (id INTEGER, ", ")")),
        keys.stream()
            .map(key -> "bucket(" + BUCKET.buckets() + ", c" + key + ")")
            .collect(joining(", ", "ALTER TABLE lake.t SET PARTITIONED BY (", ")")),
        IntStream.range(0, ROWS)
            .mapToObj(
                row ->
                    keys.stream()
                        .map(key -> DuckSql.literal(types.get(key), columns.get(key).get(row)))
                        .collect(joining(", ", "(" + row + ", ", ")")))
            .collect(joining(", ", "INSERT INTO lake.t VALUES ", "")));
    List<List<String>> stored = lake.rows(STORED_VALUES);
    assertThat(stored).hasSize(ROWS * keys.size());
    for (int row = 0; row < ROWS; row++) {
      for (int key : keys) {
        Type type = types.get(key);
        Object value = columns.get(key).get(row);
        assertThat(stored.get(row * keys.size() + key))
            .as(DuckSql.literal(type, value))
            .containsExactly(Integer.toString(BUCKET.bucketOf(Bucketing.hash(type, value))));
      }
    }
  }
}
