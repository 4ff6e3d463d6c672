package dev.pintail.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.pintail.model.value.ValueText;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTextTest {
  private static final Type STRINGS = Type.list(Type.VARCHAR);
  private static final Type POINT =
      Type.struct(List.of(new Field("x", Type.INT32), new Field("y", Type.INT32)));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean        | 1                                | true
          boolean        | f                                | false
          int8           | -128.00                          | -128
          uint64         | +18446744073709551615            | 18446744073709551615
          decimal(4,2)   | 1.5000                           | 1.50
          decimal(4,2)   | 1E+1                             | 10.00
          decimal(2,2)   | -0.5                             | -.50
          decimal(2,2)   | 0e999999999                      | .00
          float64        | 1.0E20                           | 1e+20
          float64        | -Infinity                        | -inf
          float64        | NaN                              | nan
          float64        | -nan                             | -nan
          float32        | -nan                             | -nan
          float32        | 0.10000000149011612              | 0.1
          date           | -0043-03-15                      | 0044-03-15 (BC)
          time           | 12:30                            | 12:30:00
          time           | 12:30:00.120000000000            | 12:30:00.12
          timetz         | 24:00:00+05:30                   | 24:00:00+05:30
          timetz         | 01:02:03Z                        | 01:02:03+00
          timestamp      | 2024-01-15                       | 2024-01-15 00:00:00
          timestamp      | 2024-01-31 24:00:00              | 2024-02-01 00:00:00
          timestamp_s    | 2024-01-15T12:30:00.000          | 2024-01-15 12:30:00
          timestamptz    | 2024-01-15 12:30:00              | 2024-01-15 12:30:00+00
          timestamptz    | 2024-01-15T12:30:00Z             | 2024-01-15 12:30:00+00
          timestamptz    | 2024-01-15 00:30:00+05:30        | 2024-01-14 19:00:00+00
          timestamptz_ns | 1883-01-15 00:00:00.5-04:56:02   | 1883-01-15 04:56:02.5+00
          interval       | 1 year 2 mons -3 days +04:05:06  | 1 year 2 months -3 days 04:05:06
          interval       | -1 years -2 mons -00:00:00.5     | -1 year -2 months -00:00:00.5
          interval       | 0 months 1 days 0 microseconds   | 1 day
          interval       | 1 hours 2 mins -0.25 secs        | 01:01:59.75
          interval       | -9223372036854775808 microseconds | -2562047788:00:54.775808
          geometry       | \\x01\\xffa                      | \\x01\\xFFa
          uuid | F79C3E09-677C-4BBD-A479-3F349CB785E7 | f79c3e09-677c-4bbd-a479-3f349cb785e7
          """)
  void readsOtherSpellings(String typeName, String spelling, String normal) {
    Type type = TestTypes.named(typeName);
    assertThat(ValueText.format(type, ValueText.parse(type, spelling))).isEqualTo(normal);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean      | yes                           | true or false
          int8         | 128                           | out of range
          uint8        | -1                            | out of range
          int64        | 9223372036854775808           | out of range
          int32        | 1.5                           | fraction digits
          int32        | ١٢                            | expected a digit
          int128       | 1e999999999                   | out of range
          decimal(4,2) | 100                           | out of range
          decimal(4,2) | 0.001                         | fraction digits
          decimal(4,2) | 1e-999999999                  | fraction digits
          float32      | 1e39                          | out of range
          float64      | 1e-400                        | out of range
          float64      | 1d                            | expected the end
          date         | 2023-02-29                    | no such day
          date         | 5881580-07-11                 | out of range
          date         | 999999999-12-31               | out of range
          time         | 23:59:59.999999999            | fraction digits
          time         | 24:00:01                      | 24 hours
          time         | 12:60:00                      | end at 59
          time_ns      | 24:00:00                      | end of the day
          timetz       | 12:00:00+16                   | offset
          timestamp    | 2024-01-15 12:30:00+02        | expected the end
          timestamp    | 294247-01-10 04:00:54.775807  | out of range
          timestamp_ms | 2024-01-15 12:30:00.0001      | fraction digits
          timestamp_ns | 2263-01-01                    | out of range
          timestamptz  | 2024-01-15 12:30:00+19        | offset
          interval     | 178956971 years               | out of range
          interval     | 2562047788:00:54.775808       | out of range
          interval     | 00:00:00.0000001              | fraction digits
          interval     | 1.5 days                      | only seconds
          interval     | 3 fortnights                  | not a unit
          blob         | \\x4                          | hexadecimal
          blob         | é                             | ASCII
          uuid         | 1-1-1-1-1                     | hexadecimal
          null         | 1                             | only NULL
          """)
  void refusesWhatDoesNotFit(String typeName, String text, String reason) {
    assertRefused(TestTypes.named(typeName), text, reason);
  }

  @Test
  void readsTheBareBackslashesOfDuckDb1() {
    assertThat(ValueText.parse(STRINGS, "[a\\, b\\\\c, 'd\\\\']"))
        .isEqualTo(List.of("a\\", "b\\\\c", "d\\"));
  }

  @Test
  void tellsNullFromItsName() {
    assertThat(ValueText.parse(STRINGS, " [ NULL,null , 'NULL', NULL x ] "))
        .isEqualTo(Arrays.asList(null, null, "NULL", "NULL x"));
    assertThat(ValueText.parse(Type.list(Type.of(TypeKind.NULL)), "[NULL]"))
        .isEqualTo(Collections.singletonList(null));
  }

  @Test
  void matchesFieldsByName() {
    assertThat(ValueText.format(POINT, ValueText.parse(POINT, "{Y: 2}")))
        .isEqualTo("{'x': NULL, 'y': 2}");
    assertRefused(POINT, "{'z': 1}", "no field 'z'");
    assertRefused(POINT, "{'x': 1, 'X': 2}", "given twice");
    assertRefused(POINT, "{'x': one}", "in the field 'x', in 'one'");
  }

  @Test
  void refusesBadMapKeys() {
    assertRefused(Type.map(Type.INT32, Type.INT32), "{NULL=1}", "key is NULL");
    assertRefused(Type.map(Type.BLOB, Type.INT32), "{a=1, a=2}", "'a' is repeated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "NULL", "[", "[a", "[a,]", "['a]", "['a\\", "[[a]]", "[a] b"})
  void refusesMalformedLists(String text) {
    assertRefused(STRINGS, text, "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "{", "'", "\\", "9", "{'x': ", "1 day "})
  void refusesHugeJunkInAShortMessage(String piece) {
    String junk = piece.repeat(200_000);
    for (Type type : List.of(Type.list(STRINGS), POINT, Type.decimal(38, 0), Type.FLOAT64)) {
      assertThatExceptionOfType(LakeException.class)
          .isThrownBy(() -> ValueText.parse(type, junk))
          .matches(e -> e.getMessage().length() < 500);
    }
  }

  @Test
  void writesTheDoublesThatDuckDbMisprints() {
    for (double value : new double[] {0x1p81, 0x1p91, 0x1p807}) {
      assertThat(Double.parseDouble(ValueText.format(Type.FLOAT64, value))).isEqualTo(value);
    }
  }

  /** Each literal is what DuckLake on DuckDB 1.5 stores in SQLite for the given field. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          varchar      | 'it''s \\ x'                      | it's \\ x
          varchar      | 'NULL'                            | NULL
          varchar      | ''                                | ``
          json         | '{"a":"x''y"}'                    | {"a":"x'y"}
          boolean      | true                              | true
          decimal(2,2) | -.50                              | -.50
          float64      | 1e+20                             | 1e+20
          float64      | CAST('-inf' AS VARCHAR)           | -inf
          date         | CAST('2020-01-01' AS DATE)        | 2020-01-01
          blob         | CAST('\\x00a\\x27\\x5C' AS BLOB)  | \\x00a\\x27\\x5C
          timetz       | CAST('10:00:00+02' AS TIME WITH TIME ZONE)  | 10:00:00+02
          timestamptz  | CAST('2019-12-31 18:30:00+00' AS VARCHAR)   | 2019-12-31 18:30:00+00
          interval | CAST('1 months 3 days 5 microseconds' AS INTERVAL) | 1 month 3 days 00:00:00.000005
          """)
  void readsTheFieldsOfAStructLiteral(String typeName, String literal, String text) {
    Type type = TestTypes.named(typeName);
    Map<?, ?> struct =
        (Map<?, ?>) ValueText.parseStructLiteral(structOf("f", type), "{'f': " + literal + "}");
    assertThat(ValueText.format(type, struct.get("f"))).isEqualTo(text);
  }

  @Test
  void structLiteralsEndWhereListsBegin() {
    Type type =
        Type.struct(
            List.of(
                new Field("b'x\\y", structOf("s", Type.VARCHAR)),
                new Field("list", Type.list(structOf("s", Type.VARCHAR))),
                new Field("none", POINT)));
    Object value =
        ValueText.parseStructLiteral(
            type,
            "{'b''x\\y': {'s': CONCAT('a''', chr(0), 'b')}, 'list': [{'s': 'c\\'d'}], 'none':"
                + " NULL}");
    assertThat(((Map<?, ?>) value).values().toArray())
        .containsExactly(Map.of("s", "a'\0b"), List.of(Map.of("s", "c'd")), null);
  }

  private static Type structOf(String name, Type type) {
    return Type.struct(List.of(new Field(name, type)));
  }

  private static void assertRefused(Type type, String text, String reason) {
    assertThatExceptionOfType(LakeException.class)
        .isThrownBy(() -> ValueText.parse(type, text))
        .withMessageContainingAll(text, type.sql(), reason)
        .matches(e -> e.code() == ErrorCode.INVALID_VALUE);
  }
}
