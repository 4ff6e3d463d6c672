package dev.pintail.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.RandomValues;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import dev.pintail.testkit.TestCatalog;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterContainer;

/** A value is the same as in a plain DuckDB table, wherever the lake keeps it. */
@Tag("slow")
class StoredValuesTest {
  private static final int ROWS = 12;
  private static final int PARTS = 4;
  private static final List<String> VARIANTS =
      List.of(
          "NULL",
          "42",
          "-9223372036854775807",
          "1.50",
          "'NaN'::DOUBLE",
          "true",
          "'é' || chr(0) || '🦆'",
          "DATE '2024-02-29'",
          "TIMESTAMP '1969-12-31 23:59:59.999999'",
          "'\\x00\\xFF'::BLOB",
          "[1, NULL, 3]",
          "{'a': [{'b': 'it''s'}], 'c': NULL}");
  private static final List<String> GEOMETRIES =
      List.of(
          "POINT (1 2)",
          "POINT EMPTY",
          "POINT Z (1 2 3)",
          "POINT ZM (0.1 -1e300 3 4)",
          "LINESTRING (0 0, 1 1, 2 0)",
          "LINESTRING M (0 0 1, 1 1 2)",
          "POLYGON ((0 0, 4 0, 4 4, 0 0), (1 0.5, 2 0.5, 2 1, 1 0.5))",
          "MULTIPOINT (1 2, 3 4)",
          "MULTILINESTRING ((0 0, 1 1), (2 2, 3 3))",
          "MULTIPOLYGON (((0 0, 1 0, 1 1, 0 0)))",
          "GEOMETRYCOLLECTION (POINT (1 2), LINESTRING (0 0, 1 1))",
          "GEOMETRYCOLLECTION EMPTY");

  private static final Map<TestCatalog, ScratchLake> LAKES = new EnumMap<>(TestCatalog.class);

  /** A column's type, and an expression for each of its values. */
  private record Sample(String type, List<String> values) {
    static Sample of(Type type, RandomValues random) {
      return new Sample(
          type.sql(),
          Stream.generate(() -> DuckSql.literal(type, random.valueOrNull(type)))
              .limit(ROWS)
              .toList());
    }

    Sample inList() {
      return new Sample(type + "[]", values.stream().map(value -> "[" + value + "]").toList());
    }

    Sample inStruct() {
      return new Sample(
          "STRUCT(f " + type + ")", values.stream().map(value -> "{'f': " + value + "}").toList());
    }
  }

  @AfterContainer
  static void closeLakes() {
    LAKES.values().forEach(ScratchLake::close);
    LAKES.clear();
  }

  @Property(tries = 1, seed = "1", shrinking = ShrinkingMode.OFF)
  void everyScalarType(@ForAll long seed) {
    RandomValues random = new RandomValues(new Random(seed));
    List<Type> types = RandomValues.scalarTypes();
    // A statement goes to a file if any of its values must, so those that may have a table each.
    Set<TypeKind> loners = Set.of(TypeKind.TIME_NS, TypeKind.INTERVAL);
    List<Sample> together =
        samples(types.stream().filter(type -> !loners.contains(type.kind())), random);
    List<Sample> alone =
        samples(types.stream().filter(type -> loners.contains(type.kind())), random);
    for (TestCatalog catalog : TestCatalog.values()) {
      assertThat(check(catalog, together)).isEqualTo(ROWS);
      alone.forEach(sample -> check(catalog, List.of(sample)));
    }
  }

  @Property(tries = 2, seed = "2", shrinking = ShrinkingMode.OFF)
  void nestedTypes(@ForAll long seed) {
    RandomValues random = new RandomValues(new Random(seed));
    List<Sample> samples = samples(Stream.generate(() -> random.nestedType(2)).limit(4), random);
    for (TestCatalog catalog : TestCatalog.values()) {
      // A struct is inlined in every catalog only when it is inside a list.
      check(
          catalog,
          catalog == TestCatalog.DUCKDB ? samples : samples.stream().map(Sample::inList).toList());
    }
  }

  @Property
  void variants(@ForAll TestCatalog catalog) {
    Sample sample =
        new Sample("VARIANT", VARIANTS.stream().map(value -> "(" + value + ")::VARIANT").toList());
    check(catalog, List.of(sample));
  }

  /** DuckDB cannot write them to Parquet, so once inlined they could never be flushed. */
  @Property
  void nestedVariantsAreRefused(@ForAll TestCatalog catalog) {
    ScratchLake lake = LAKES.computeIfAbsent(catalog, ScratchLake::new);
    lake.inlineUpTo(ROWS);
    assertThatThrownBy(() -> lake.run("CREATE TABLE lake.nested AS SELECT [1::VARIANT] AS c"))
        .isInstanceOfSatisfying(
            LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSUPPORTED));
  }

  @Property
  void geometries(@ForAll TestCatalog catalog) {
    Sample sample =
        new Sample(
            "GEOMETRY", GEOMETRIES.stream().map(text -> "'" + text + "'::GEOMETRY").toList());
    check(catalog, List.of(sample, sample.inStruct(), sample.inList()));
  }

  static boolean isInFormat10(Type type) {
    return !type.contains(kind -> kind == TypeKind.TIMESTAMPTZ_NS);
  }

  private static List<Sample> samples(Stream<Type> types, RandomValues random) {
    return types
        .filter(StoredValuesTest::isInFormat10)
        .map(type -> Sample.of(type, random))
        .toList();
  }

  /** Returns how many rows the catalog could inline. */
  private static int check(TestCatalog catalog, List<Sample> samples) {
    ScratchLake lake = LAKES.computeIfAbsent(catalog, ScratchLake::new);
    String columns =
        IntStream.range(0, samples.size())
            .mapToObj(i -> "c" + i + " " + samples.get(i).type)
            .collect(joining(", ", "(id INTEGER, ", ")"));
    lake.run(
        "CREATE OR REPLACE TABLE memory.plain " + columns,
        "CREATE OR REPLACE TABLE lake.t " + columns,
        IntStream.range(0, ROWS)
            .mapToObj(
                row ->
                    samples.stream()
                        .map(sample -> sample.values.get(row))
                        .collect(joining(", ", "(" + row + ", ", ")")))
            .collect(joining(", ", "INSERT INTO memory.plain VALUES ", "")));
    Comparison comparison =
        new Comparison(lake, catalog, samples, lake.rows(select(samples, "memory.plain")));

    lake.inlineUpTo(ROWS);
    // In parts, so that a value that cannot be inlined takes few others with it.
    for (int part = 0; part < PARTS; part++) {
      lake.run("INSERT INTO lake.t FROM memory.plain WHERE id % " + PARTS + " = " + part);
    }
    int inlined = ROWS - lake.dataFiles("t").size() * (ROWS / PARTS);
    lake.reopen();
    comparison.expect("inlined", 1);

    lake.run("CALL ducklake_flush_inlined_data('lake')");
    lake.inlineUpTo(0);
    lake.run("INSERT INTO lake.t SELECT * REPLACE (id + " + ROWS + " AS id) FROM memory.plain");
    assertThat(lake.rows("FROM lake.t WHERE NOT ends_with(filename, '.parquet')")).isEmpty();
    comparison.expect("flushed, then written straight to a file", 2);

    lake.run("CALL ducklake_merge_adjacent_files('lake')");
    assertThat(lake.dataFiles("t")).hasSize(1);
    lake.inlineUpTo(ROWS);
    lake.run("UPDATE lake.t SET id = id WHERE id >= " + ROWS);
    lake.reopen();
    comparison.expect("merged, then inlined again by an update", 2);
    return inlined;
  }

  /** Text tells -0.0 from 0.0 and a month from 30 days. The hash tells what prints alike. */
  private static String select(List<Sample> samples, String table) {
    return IntStream.range(0, samples.size())
        .mapToObj(
            i ->
                samples.get(i).type.contains("VARIANT")
                    ? "c%d::VARCHAR".formatted(i)
                    : "c%d::VARCHAR || ' #' || hash(c%d)".formatted(i, i))
        .collect(joining(", ", "SELECT ", " FROM " + table + " ORDER BY id"));
  }

  private record Comparison(
      ScratchLake lake, TestCatalog catalog, List<Sample> samples, List<List<String>> expected) {
    void expect(String stage, int copies) {
      List<List<String>> actual = lake.rows(select(samples, "lake.t"));
      assertThat(actual).hasSize(copies * ROWS);
      for (int row = 0; row < actual.size(); row++) {
        for (int column = 0; column < samples.size(); column++) {
          assertThat(actual.get(row).get(column))
              .as("%s on %s, row %d of %s", stage, catalog, row, samples.get(column).type)
              .isEqualTo(expected.get(row % ROWS).get(column));
        }
      }
    }
  }
}
