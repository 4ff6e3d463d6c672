package dev.pintail.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.pintail.model.value.Bucketing;
import dev.pintail.model.value.ValueText;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected hashes are what {@code murmur3_32} gives in DuckLake on DuckDB 1.5.5. */
class BucketingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int32          | 34                                   | 2017239379
          boolean        | true                                 | 1392991556
          date           | 2017-11-16                           | -653330422
          timestamp      | 2017-11-16 22:31:08                  | -2047944441
          decimal(9,2)   | 14.20                                | -622427183
          decimal(38,2)  | 14.20                                | -1660625346
          float64        | 1.0                                  | -142385009
          varchar        | iceberg                              | 1210000089
          uint32         | 34                                   | -427558391
          uuid           | f79c3e09-677c-4bbd-a479-3f349cb785e7 | 980414783
          time           | 22:31:08                             | -662762989
          time           | 24:00:00                             | -338696542
          time_ns        | 10:00:00.123456789                   | 462844534
          timetz         | 10:00:00+02                          | 825880868
          timetz         | 10:00:00.5-03:30                     | 284873565
          date           | infinity                             | 1819228606
          timestamp_s    | 2017-11-16 22:31:08                  | -243262269
          timestamp_ms   | 1960-11-16 22:31:08.5                | 697541636
          timestamp_ns   | -infinity                            | -1892373294
          timestamp_ns   | 1960-11-16 22:31:08.000000001        | 1573240860
          timestamptz    | 2017-11-16 14:31:08-08               | -2047944441
          float32        | 0.1                                  | -1028223254
          float32        | nan                                  | 1428788237
          float64        | -nan                                 | -521359959
          float64        | -0.0                                 | 1669671676
          int8           | -1                                   | 1651860712
          uint8          | 200                                  | 395818824
          int128         | -34                                  | -1979280203
          decimal(19,19) | -.5                                  | 738458684
          interval       | 1 month 2 days 00:00:03              | 619420051
          blob           | \\xFF\\x80a                          | 797269923
          varchar        | é                                    | 269551495
          json           | [1]                                  | 907431648
          """)
  void hashesScalars(String typeName, String text, int expected) {
    Type type = TestTypes.named(typeName);
    assertThat(Bucketing.hash(type, ValueText.parse(type, text))).isEqualTo(expected);
  }

  @Test
  void hashesNestedValuesByTheirText() {
    assertThat(Bucketing.hash(Type.list(Type.VARCHAR), Arrays.asList("a\\b", "x,y", null)))
        .isEqualTo(418109822);
    assertThat(Bucketing.hash(Type.list(Type.of(TypeKind.JSON)), List.of("[1]")))
        .isEqualTo(-946195865);

    Type struct =
        Type.struct(List.of(new Field("k'", Type.list(Type.map(Type.INT32, Type.TIMESTAMPTZ)))));
    Object value = Map.of("k'", List.of(Map.of(1, Instant.parse("2020-01-01T00:00:00Z"))));
    assertThat(Bucketing.hash(struct, value)).isEqualTo(-1304541983);
  }

  @Test
  void refusesValuesThatItWouldHaveToDecode() {
    Type variant = Type.of(TypeKind.VARIANT);
    assertThatExceptionOfType(LakeException.class)
        .isThrownBy(() -> Bucketing.hash(variant, new byte[] {1, 0, 0, 0}))
        .matches(e -> e.code() == ErrorCode.UNSUPPORTED);
  }
}
