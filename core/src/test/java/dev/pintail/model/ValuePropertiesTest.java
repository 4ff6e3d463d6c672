package dev.pintail.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;

class ValuePropertiesTest {
  private static final List<String> SYNTAX =
      List.of(
          "-",
          "+",
          ".",
          "e",
          "T",
          "Z",
          "9",
          "00",
          "9999999999",
          " (BC)",
          "infinity",
          " days",
          "''",
          "CAST(",
          " AS ",
          "CONCAT(",
          "chr(0)",
          "\\x",
          "\uD800");

  @Property(tries = 5_000, seed = "1")
  void parseInvertsFormat(@ForAll Random random) {
    RandomValues values = new RandomValues(random);
    Type type = values.type(3);
    Object value = values.value(type);
    assertThat(comparable(ValueText.parse(type, ValueText.format(type, value))))
        .as("%s", type)
        .isEqualTo(comparable(value));
  }

  @Property(tries = 2_000, seed = "2")
  void coerceKeepsCanonicalValues(@ForAll Random random) {
    RandomValues values = new RandomValues(random);
    Type type = values.type(3);
    Object value = values.value(type);
    assertThat(comparable(Values.coerce(type, value))).as("%s", type).isEqualTo(comparable(value));
  }

  @Property(tries = 10_000, seed = "3")
  void damagedTextGivesASoundValueOrACleanError(@ForAll Random random) {
    RandomValues values = new RandomValues(random);
    Type type = values.type(2);
    StringBuilder text = new StringBuilder(ValueText.format(type, values.value(type)));
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int start = random.nextInt(text.length() + 1);
      String junk =
          random.nextBoolean() ? values.text() : SYNTAX.get(random.nextInt(SYNTAX.size()));
      text.replace(start, start + random.nextInt(3), junk);
    }
    assertSoundOrRefused(type, () -> ValueText.parse(type, text.toString()));
    if (type.kind() == TypeKind.STRUCT) {
      assertSoundOrRefused(type, () -> ValueText.parseStructLiteral(type, text.toString()));
    }
  }

  @Property(tries = 5_000, seed = "4")
  void aValueOfAnotherTypeGivesASoundValueOrACleanError(@ForAll Random random) {
    RandomValues values = new RandomValues(random);
    Type type = values.type(2);
    Object stranger = values.value(values.type(2));
    assertSoundOrRefused(type, () -> Values.coerce(type, stranger));
  }

  private static void assertSoundOrRefused(Type type, Supplier<Object> attempt) {
    Object value;
    try {
      value = attempt.get();
    } catch (LakeException refused) {
      assertThat(refused.code()).isEqualTo(ErrorCode.INVALID_VALUE);
      return;
    }
    assertThat(comparable(ValueText.parse(type, ValueText.format(type, value))))
        .isEqualTo(comparable(value));
  }

  /** A form whose {@code equals} sees the bytes of blobs and the order of maps. */
  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(ValuePropertiesTest::comparable).toList();
    }
    if (value instanceof Map<?, ?> map) {
      return List.of(
          comparable(map.keySet().stream().toList()), comparable(map.values().stream().toList()));
    }
    return value;
  }
}
