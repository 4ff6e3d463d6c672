package dev.pintail.model;

import static dev.pintail.model.TestTypes.named;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import dev.pintail.model.value.Widening;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WideningTest {
  private static final DuckDbJudge DUCKDB = new DuckDbJudge();
  private static final int SAMPLE_SIZE = 100;

  @AfterAll
  static void closeDuckDb() throws SQLException {
    DUCKDB.close();
  }

  @ParameterizedTest
  @MethodSource("dev.pintail.model.RandomValues#scalarTypes")
  void appliesExactlyTheImplicitCasts(Type from) {
    List<Object> values =
        new RandomValues(new Random(from.sql().hashCode())).values(from, SAMPLE_SIZE);
    List<Type> implicit = implicitTargets(from);
    for (Type to : RandomValues.scalarTypes()) {
      if (!implicit.contains(to)) {
        assertThat(Widening.isAllowed(from, to)).as("to %s", to).isFalse();
        assertThatExceptionOfType(LakeException.class)
            .isThrownBy(() -> Widening.apply(from, to, values.get(0), ZoneOffset.UTC))
            .matches(e -> e.code() == ErrorCode.UNSUPPORTED);
      }
    }
    // Pintail leaves it to DuckDB to refuse a string that is not JSON.
    implicit.removeIf(to -> from.equals(Type.VARCHAR) && to.kind() == TypeKind.JSON);
    assertSameCasts(from, implicit, values, ZoneOffset.UTC);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"})
  void readsLocalTimesInTheSessionZone(String zoneName) {
    ZoneId zone = ZoneId.of(zoneName);
    List<LocalDateTime> times = new ArrayList<>();
    for (ZoneOffsetTransition change : zone.getRules().getTransitions()) {
      if (change.getDateTimeBefore().getYear() == 2011) {
        for (int minutes : new int[] {-61, -60, -15, 0, 15, 60}) {
          times.add(change.getDateTimeBefore().plusMinutes(minutes));
        }
      }
    }
    times.addAll(
        List.of(
            LocalDateTime.of(-43, 3, 15, 1, 0),
            LocalDateTime.of(1582, 10, 10, 0, 0),
            LocalDateTime.of(2024, 3, 10, 2, 30),
            LocalDateTime.of(2024, 11, 3, 1, 30),
            LocalDateTime.of(12_345, 7, 1, 0, 0),
            LocalDateTime.MIN,
            LocalDateTime.MAX));
    List<Type> zoned = List.of(Type.TIMESTAMPTZ, Type.of(TypeKind.TIMESTAMPTZ_NS));
    for (TypeKind kind : List.of(TypeKind.TIMESTAMP, TypeKind.TIMESTAMP_S, TypeKind.TIMESTAMP_MS)) {
      assertSameCasts(Type.of(kind), zoned, times, zone);
    }
    assertSameCasts(
        Type.DATE, zoned, times.stream().map(LocalDateTime::toLocalDate).toList(), zone);
    assertSameCasts(
        Type.TIMESTAMPTZ,
        List.of(Type.of(TypeKind.JSON)),
        times.stream().map(Ticks::asUtc).toList(),
        zone);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int64",
        "uint64",
        "int128",
        "uint128",
        "decimal(18,0)",
        "decimal(38,0)",
        "decimal(38,2)"
      })
  void roundsTwiceOnlyWhereDuckDbDoes(String name) {
    // Just above the middle between two floats, but exactly on it once made a double.
    Object value = Values.coerce(named(name), (1L << 53) + (1L << 29) + 1);
    assertSameCasts(named(name), List.of(Type.FLOAT32), List.of(value), ZoneOffset.UTC);
  }

  @Test
  void roundsHalfMicrosecondsAsDuckDbDoes() {
    LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
    assertSameCasts(
        Type.of(TypeKind.TIMESTAMP_NS),
        List.of(Type.TIMESTAMP),
        Stream.of(-1_500, -501, -500, -499, 499, 500, 501, 2_500).map(epoch::plusNanos).toList(),
        ZoneOffset.UTC);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int32         | int32          | true
          int32         | int64          | true
          uint32        | int64          | true
          int8          | uint64         | false
          int64         | float32        | true
          int32         | decimal(12,2)  | true
          int32         | decimal(11,2)  | false
          int64         | decimal(19,0)  | true
          uint64        | decimal(19,0)  | false
          int128        | decimal(38,0)  | false
          decimal(9,2)  | decimal(10,3)  | true
          decimal(9,2)  | decimal(9,3)   | false
          decimal(9,2)  | decimal(18,1)  | false
          decimal(38,9) | float32        | true
          date          | timestamp_s    | true
          timestamp     | timestamptz    | true
          timestamp     | timestamp_ns   | true
          timestamp_ns  | timestamp      | false
          json          | varchar        | true
          null          | geometry       | true
          int32         | null           | false
          variant       | int32          | false
          """)
  void allowsOnlyChangesThatKeepDigits(String from, String to, boolean allowed) {
    assertThat(Widening.isAllowed(named(from), named(to))).isEqualTo(allowed);
  }

  @Test
  void nullDoesNotBecomeNested() {
    assertThat(Widening.isAllowed(Type.of(TypeKind.NULL), Type.list(Type.INT32))).isFalse();
  }

  private static List<Type> implicitTargets(Type from) {
    List<Type> all = RandomValues.scalarTypes();
    List<String> answers =
        DUCKDB
            .query(
                all.stream()
                    .map(to -> "can_cast_implicitly(NULL::%s, NULL::%s)".formatted(from, to))
                    .collect(joining(", ", "SELECT ", "")))
            .get(0);
    List<Type> targets = new ArrayList<>(all);
    targets.removeIf(to -> !Boolean.parseBoolean(answers.get(all.indexOf(to))));
    return targets;
  }

  /** Text tells all values apart, since that of a float reads back as the same bits. */
  private static void assertSameCasts(Type from, List<Type> targets, List<?> values, ZoneId zone) {
    DUCKDB.load(from, values);
    DUCKDB.run("SET TimeZone = '%s'".formatted(zone.equals(ZoneOffset.UTC) ? "UTC" : zone));
    DUCKDB.run(
        targets.stream()
            .map(to -> "TRY(CAST(v AS %s))".formatted(to))
            .collect(joining(", ", "CREATE OR REPLACE TABLE casts AS SELECT i, ", " FROM sample")));
    DUCKDB.run("SET TimeZone = 'UTC'");
    List<List<@Nullable String>> expected =
        DUCKDB.query("SELECT CAST(COLUMNS(* EXCLUDE (i)) AS VARCHAR) FROM casts ORDER BY i");

    SoftAssertions softly = new SoftAssertions();
    for (int row = 0; row < values.size(); row++) {
      for (int column = 0; column < targets.size(); column++) {
        Type to = targets.get(column);
        softly
            .assertThat(castOrNull(from, to, values.get(row), zone))
            .as("%s %s as %s", from, values.get(row), to)
            .isEqualTo(expected.get(row).get(column));
      }
    }
    softly.assertAll();
  }

  private static @Nullable String castOrNull(Type from, Type to, Object value, ZoneId zone) {
    try {
      Object result = Widening.apply(from, to, value, zone);
      if (to.kind() != TypeKind.JSON) {
        assertThat(Values.coerce(to, result)).as("canonical form").isEqualTo(result);
      }
      return ValueText.format(to, result);
    } catch (LakeException doesNotFit) {
      assertThat(doesNotFit.code()).isEqualTo(ErrorCode.INVALID_VALUE);
      return null;
    }
  }
}
