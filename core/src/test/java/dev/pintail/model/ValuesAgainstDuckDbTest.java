package dev.pintail.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** DuckDB judges the text and the order of random values. */
class ValuesAgainstDuckDbTest {
  private static final DuckDbJudge DUCKDB = new DuckDbJudge();
  private static final int SCALAR_VALUES = 100;
  private static final int NESTED_TYPES = 40;
  private static final int NESTED_VALUES = 5;

  @AfterAll
  static void closeDuckDb() throws SQLException {
    DUCKDB.close();
  }

  static Stream<Type> types() {
    RandomValues random = new RandomValues(new Random(1));
    return Stream.concat(
        RandomValues.scalarTypes().stream(),
        Stream.generate(() -> random.nestedType(3)).limit(NESTED_TYPES));
  }

  @ParameterizedTest
  @MethodSource("types")
  void agreeOnTextAndOrder(Type type) {
    List<Object> values =
        new RandomValues(new Random(type.sql().hashCode()))
            .values(type, type.isNested() ? NESTED_VALUES : SCALAR_VALUES);
    List<String> texts = values.stream().map(value -> ValueText.format(type, value)).toList();
    // DuckDB leaves JSON in a list unquoted, which Pintail does not.
    Type jsonAsText = type.mapLeaves(leaf -> leaf.kind() == TypeKind.JSON ? Type.VARCHAR : leaf);
    DUCKDB.load(jsonAsText, values);

    assertThat(texts).as("text").containsExactlyElementsOf(DUCKDB.evaluate("v"));
    // Inside nested values, DuckDB sorts these two kinds unlike it does on their own.
    if (!type.isNested()
        || !type.contains(kind -> kind == TypeKind.INTERVAL || kind == TypeKind.TIMETZ)) {
      assertThat(ranks(type, values))
          .as("ranks of %s", texts)
          .containsExactlyElementsOf(DUCKDB.evaluate("dense_rank() OVER (ORDER BY v)"));
    }

    DUCKDB.load(Type.VARCHAR, texts);
    assertThat(DUCKDB.evaluate("CAST(v AS %s)".formatted(jsonAsText)))
        .as("read by DuckDB")
        .containsExactlyElementsOf(texts);
    assertThat(
            DUCKDB.evaluate(
                "CAST(CAST(CAST(v AS %s) AS %s) AS %s)"
                    .formatted(type.mapLeaves(leaf -> Type.VARCHAR), type, jsonAsText)))
        .as("read by DuckDB, by way of text leaves")
        .containsExactlyElementsOf(texts);
  }

  private static List<String> ranks(Type type, List<Object> values) {
    Comparator<Object> order = (a, b) -> Values.compare(type, a, b);
    TreeSet<Object> distinct = new TreeSet<>(order);
    distinct.addAll(values);
    List<String> ranks = new ArrayList<>();
    for (Object value : values) {
      ranks.add(Integer.toString(distinct.headSet(value).size() + 1));
    }
    return ranks;
  }
}
