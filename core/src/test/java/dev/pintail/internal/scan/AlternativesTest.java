package dev.pintail.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Filter;
import dev.pintail.model.RowSet;
import dev.pintail.model.Type;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Looking up the parts of a long OR gives what trying each of them does. */
class AlternativesTest {
  private static final List<Column> COLUMNS =
      List.of(
          Column.create(ColumnSpec.of("a", Type.INT64), () -> 1),
          Column.create(ColumnSpec.of("b", Type.FLOAT64), () -> 2));
  private static final List<Double> FLOATS =
      List.of(-0.0, 0.0, 1.5, Double.NaN, Double.NEGATIVE_INFINITY);

  @Test
  void anIndexAgreesWithEachPartAndAWiderFilterLosesNoRow() {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      List<Filter> parts = Stream.generate(() -> part(random)).limit(20 + 5L * round).toList();
      var each = parts.stream().map(part -> ScanPlanner.test(COLUMNS, part)).toList();
      var whole = ScanPlanner.test(COLUMNS, new Filter.Or(parts));
      var wider = ScanPlanner.test(COLUMNS, Alternatives.widened(new Filter.Or(parts)));
      for (long a = 0; a < 200; a++) {
        List<@Nullable Object> row =
            RowSet.row(a == 0 ? null : a, FLOATS.get(random.nextInt(FLOATS.size())));
        boolean matches = each.stream().anyMatch(test -> test.test(row));
        assertThat(whole.test(row)).as("%s in round %s", row, round).isEqualTo(matches);
        assertThat(wider.test(row) || !matches).isTrue();
      }
    }
  }

  @Test
  void aSearchOfBoundsAgreesWithTryingEachValue() {
    List<Object> values = List.of(Double.NaN, 7.0, -0.0, 3.0);
    SortedValues sorted = SortedValues.of(Type.FLOAT64, values);
    for (int low = -2; low < 9; low++) {
      for (int high = low; high < 9; high++) {
        Bounds bounds =
            new Bounds(low == -2 ? null : (double) low, (double) high, false, true, high == 5);
        assertThat(sorted.mightBeWithin(bounds))
            .as("%s", bounds)
            .isEqualTo(
                values.stream()
                    .anyMatch(
                        value -> bounds.mightMatch(Type.FLOAT64, Filter.Operator.EQUAL, value)));
      }
    }
  }

  private static Filter part(Random random) {
    int a = random.nextInt(200);
    Filter b = Filter.equalTo("b", FLOATS.get(random.nextInt(FLOATS.size())));
    return switch (random.nextInt(6)) {
      case 0 -> Filter.equalTo("a", a);
      case 1 -> Filter.in("a", List.of(a, a + 7)).and(b);
      case 2 -> Filter.equalTo("a", a).or(Filter.isNull("a")).and(b);
      case 3 -> Filter.equalTo("a", a).or(Filter.equalTo("a", a + 1)).and(b);
      case 4 -> Filter.atLeast("a", a).and(Filter.atMost("a", a + 1));
      default -> Filter.in("a", List.of());
    };
  }
}
