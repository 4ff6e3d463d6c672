package dev.pintail.model;

import static dev.pintail.model.TestTypes.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.pintail.model.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CoercionTest {
  private static final Type JSON = named("json");
  private static final Type INTERVAL = named("interval");
  private static final Type POINT =
      Type.struct(List.of(new Field("x", Type.INT64), new Field("Y", Type.INT64)));
  private static final Instant NOON = Instant.parse("2024-01-15T12:00:00Z");

  static Stream<Arguments> fitting() {
    return Stream.of(
        arguments(named("uint8"), 255L, 255),
        arguments(Type.INT64, (byte) -1, -1L),
        arguments(Type.INT64, new AtomicLong(Long.MAX_VALUE), Long.MAX_VALUE),
        arguments(Type.INT32, new BigDecimal("12.00"), 12),
        arguments(Type.UINT64, 7, BigInteger.valueOf(7)),
        arguments(Type.decimal(5, 2), 3, new BigDecimal("3.00")),
        arguments(Type.decimal(5, 2), 0.25, new BigDecimal("0.25")),
        arguments(Type.FLOAT32, -0.0, -0f),
        arguments(Type.FLOAT32, Double.NaN, Float.NaN),
        arguments(Type.FLOAT32, 1 << 24, 0x1p24f),
        arguments(Type.FLOAT64, 0.1f, (double) 0.1f),
        arguments(Type.TIMESTAMP, LocalDate.MAX, LocalDateTime.MAX),
        arguments(Type.TIMESTAMPTZ, NOON.atOffset(ZoneOffset.ofHours(5)), NOON),
        arguments(Type.TIMESTAMPTZ, NOON.atZone(ZoneId.of("Asia/Tokyo")), NOON),
        arguments(Type.TIMESTAMPTZ, OffsetDateTime.MIN, Instant.MIN),
        arguments(INTERVAL, Period.of(1, -2, 3), new Interval(10, 3, 0)),
        arguments(INTERVAL, Duration.ofNanos(-1_000), new Interval(0, 0, -1)),
        arguments(Type.VARCHAR, CharBuffer.wrap("🦆"), "🦆"),
        arguments(Type.BLOB, ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 2), new byte[] {2, 3}),
        arguments(Type.list(Type.INT64), new int[] {1, 2}, List.of(1L, 2L)),
        arguments(Type.list(Type.INT64), new Short[] {1, null}, Arrays.asList(1L, null)),
        arguments(Type.map(Type.INT64, Type.FLOAT64), Map.of(1, 2), Map.of(1L, 2.0)));
  }

  @ParameterizedTest
  @MethodSource("fitting")
  void convertsWhatFitsExactly(Type type, Object given, Object canonical) {
    assertThat(Values.coerce(type, given)).isEqualTo(canonical);
  }

  static Stream<Arguments> misfitting() {
    return Stream.of(
        arguments(named("uint8"), 256, "out of range"),
        arguments(named("uint32"), -1, "out of range"),
        arguments(Type.UINT64, BigInteger.TWO.pow(64), "out of range"),
        arguments(Type.INT32, Double.NaN, "out of range"),
        arguments(Type.INT32, "1", "java.lang.String"),
        arguments(Type.decimal(5, 2), 1_000, "out of range"),
        arguments(Type.decimal(5, 2), 0.1, "fraction digits"),
        arguments(Type.FLOAT32, 0.1, "exactly"),
        arguments(Type.FLOAT32, Double.MAX_VALUE, "exactly"),
        arguments(Type.FLOAT32, (1 << 24) + 1, "exactly"),
        arguments(Type.FLOAT64, Long.MAX_VALUE, "exactly"),
        arguments(Type.DATE, LocalDate.ofEpochDay(Integer.MAX_VALUE), "out of range"),
        arguments(named("time"), LocalTime.ofNanoOfDay(1), "fraction digits"),
        arguments(named("timetz"), OffsetTime.of(LocalTime.NOON, ZoneOffset.MAX), "offset"),
        arguments(Type.TIMESTAMP, NOON, "java.time.Instant"),
        arguments(Type.TIMESTAMP, LocalDateTime.of(-290_308, 12, 21, 23, 0), "out of range"),
        arguments(Type.TIMESTAMPTZ, NOON.plusNanos(1), "fraction digits"),
        arguments(INTERVAL, Duration.ofNanos(1), "fraction digits"),
        arguments(INTERVAL, Duration.ofSeconds(Long.MAX_VALUE), "out of range"),
        arguments(INTERVAL, Period.ofYears(Integer.MAX_VALUE), "out of range"),
        arguments(Type.VARCHAR, "a\uDC00", "U+DC00"),
        arguments(Type.VARCHAR, 1, "java.lang.Integer"),
        arguments(JSON, "[\"\\ud800\"]", "well-formed"),
        arguments(named("null"), 1, "only NULL"),
        arguments(Type.list(Type.INT32), List.of(1, 2.5), "in 2.5"),
        arguments(POINT, Map.of("z", 1), "no field 'z'"),
        arguments(POINT, Map.of("x", 1, "X", 2), "given twice"),
        arguments(POINT, Map.of(1, 1), "not a string"),
        arguments(Type.map(Type.INT64, Type.INT64), Collections.singletonMap(null, 1), "NULL"),
        arguments(Type.map(Type.INT64, Type.INT64), Map.of(1, 1, 1L, 2), "repeated"),
        arguments(Type.map(Type.FLOAT64, Type.INT64), Map.of(0.0, 1, -0.0, 2), "repeated"));
  }

  @ParameterizedTest
  @MethodSource("misfitting")
  void refusesWhatDoesNot(Type type, Object given, String reason) {
    assertThatExceptionOfType(LakeException.class)
        .isThrownBy(() -> Values.coerce(type, given))
        .withMessageContainingAll(type.sql(), reason)
        .matches(e -> e.code() == ErrorCode.INVALID_VALUE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "a", "{a: 1}", "[1,]", "1 2", "01", "\"\n\"", "\uFEFF1", "[1"})
  void refusesMalformedJson(String text) {
    refusesWhatDoesNot(JSON, text, "");
  }

  @Test
  void acceptsDeepJson() {
    String deep = "[".repeat(50_000) + "]".repeat(50_000);
    assertThat(Values.coerce(JSON, deep)).isEqualTo(deep);
  }

  @Test
  void structsGetEveryFieldInOrder() {
    Map<?, ?> point = (Map<?, ?>) Values.coerce(POINT, Map.of("y", 2));
    assertThat(point.keySet().toArray()).containsExactly("x", "Y");
    assertThat(point.values().toArray()).containsExactly(null, 2L);
  }

  @Test
  void blobsAreCopied() {
    byte[] buffer = {1};
    Object blob = Values.coerce(Type.BLOB, buffer);
    buffer[0] = 2;
    assertThat(blob).isEqualTo(new byte[] {1});
  }
}
