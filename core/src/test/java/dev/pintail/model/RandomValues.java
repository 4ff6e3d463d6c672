package dev.pintail.model;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random types and values, rich in extremes and in characters that need escaping. */
public final class RandomValues {
  /** The scalar kinds, less those whose values cannot be made up of random bytes. */
  private static final List<TypeKind> SCALAR_KINDS =
      Arrays.stream(TypeKind.values())
          .filter(kind -> !kind.isNested() && kind != TypeKind.NULL)
          .filter(kind -> kind != TypeKind.GEOMETRY && kind != TypeKind.VARIANT)
          .toList();

  private static final List<String> TEXT_PIECES =
      List.of(
          "a", "Z", "0", "null", "NULL", " ", "\t", "\n", "\013", "\0", ",", ":", "=", "'", "\"",
          "\\", "(", ")", "[", "]", "{", "}", "\\x41", "é", "\u2003", "\uFFFD", "\uE000", "🦆");
  private static final List<String> FIELD_NAMES =
      List.of("a", "Name", "two words", "it's", "x:y", "back\\slash", "q\"", "null", "é");
  private static final List<String> JSON_TEXTS =
      List.of("1", "null", "[]", " true ", "\"it's\"", "\"a\\\\b\\\"\"", "{\"a\": [1.50, null]}");

  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long MIN_MICROS = -106_751_991 * MICROS_PER_DAY;

  private final Random random;

  public RandomValues(Random random) {
    this.random = random;
  }

  /** One type of each kind that has random values, and decimals of each physical width. */
  public static List<Type> scalarTypes() {
    Stream<Type> decimals =
        Stream.of(
            Type.decimal(4, 1),
            Type.decimal(2, 2),
            Type.decimal(9, 4),
            Type.decimal(15, 3),
            Type.decimal(18, 0),
            Type.decimal(18, 9),
            Type.decimal(19, 2),
            Type.decimal(38, 0),
            Type.decimal(38, 12),
            Type.decimal(38, 38));
    return Stream.concat(
            SCALAR_KINDS.stream().filter(kind -> kind != TypeKind.DECIMAL).map(Type::of), decimals)
        .toList();
  }

  public Type scalarType() {
    TypeKind kind = oneOf(SCALAR_KINDS);
    if (kind != TypeKind.DECIMAL) {
      return Type.of(kind);
    }
    int precision = 1 + random.nextInt(Type.MAX_PRECISION);
    return Type.decimal(precision, random.nextInt(precision + 1));
  }

  /** Any type, nested no deeper than {@code maxDepth}. */
  public Type type(int maxDepth) {
    if (maxDepth > 0 && random.nextInt(3) == 0) {
      return nestedType(maxDepth);
    }
    // Strings are the leaves that are hardest to quote.
    return random.nextInt(4) == 0 ? Type.VARCHAR : scalarType();
  }

  public Type nestedType(int maxDepth) {
    return switch (random.nextInt(3)) {
      case 0 -> Type.list(type(maxDepth - 1));
      case 1 -> Type.map(type(maxDepth - 1), type(maxDepth - 1));
      default ->
          Type.struct(
              random
                  .ints(1 + random.nextInt(3), 0, FIELD_NAMES.size())
                  .distinct()
                  .mapToObj(i -> new Field(FIELD_NAMES.get(i), type(maxDepth - 1)))
                  .toList());
    };
  }

  public @Nullable Object valueOrNull(Type type) {
    return type.kind() == TypeKind.NULL || random.nextInt(8) == 0 ? null : value(type);
  }

  public List<Object> values(Type type, int count) {
    return Stream.generate(() -> value(type)).limit(count).toList();
  }

  /** A value in the class that {@link Values} gives for the type. */
  public Object value(Type type) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> random.nextBoolean();
      case INT8, INT16, INT32, UINT8, UINT16 -> integer(kind).intValueExact();
      case INT64, UINT32 -> integer(kind).longValueExact();
      case UINT64, INT128, UINT128 -> integer(kind);
      case FLOAT32 -> float32();
      case FLOAT64 -> float64();
      case DECIMAL -> decimal(type);
      case DATE -> date();
      case TIME -> time();
      case TIME_NS -> LocalTime.ofNanoOfDay(between(0, MICROS_PER_DAY * 1_000 - 1));
      case TIMETZ -> OffsetTime.of(time(), offset());
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS ->
          random.nextInt(12) == 0
              ? oneOf(List.of(LocalDateTime.MIN, LocalDateTime.MAX))
              : LocalDateTime.ofInstant(instant(kind), ZoneOffset.UTC);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS ->
          random.nextInt(12) == 0 ? oneOf(List.of(Instant.MIN, Instant.MAX)) : instant(kind);
      case INTERVAL -> interval();
      case VARCHAR -> text();
      case JSON -> oneOf(JSON_TEXTS);
      case BLOB -> blob();
      case UUID -> new UUID(anyLong(), anyLong());
      case LIST -> list(type);
      case STRUCT -> struct(type);
      case MAP -> map(type);
      case NULL, GEOMETRY, VARIANT -> throw new IllegalArgumentException("No values of " + type);
    };
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(5); i > 0; i--) {
      text.append(oneOf(TEXT_PIECES));
    }
    return text.toString();
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** A limit, or a number whose count of bits is evenly spread. */
  private BigInteger between(BigInteger min, BigInteger max) {
    if (random.nextInt(8) == 0) {
      return random.nextBoolean() ? min : max;
    }
    BigInteger size = new BigInteger(random.nextInt(max.bitLength() + 1), random);
    return (min.signum() < 0 && random.nextBoolean() ? size.negate() : size).max(min).min(max);
  }

  private long between(long min, long max) {
    return between(BigInteger.valueOf(min), BigInteger.valueOf(max)).longValueExact();
  }

  private long anyLong() {
    return between(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private BigInteger integer(TypeKind kind) {
    BigInteger limit = BigInteger.TWO.pow(kind.integerBits() - (kind.isUnsigned() ? 0 : 1));
    return between(
        kind.isUnsigned() ? BigInteger.ZERO : limit.negate(), limit.subtract(BigInteger.ONE));
  }

  private BigDecimal decimal(Type type) {
    BigInteger max = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    return new BigDecimal(between(max.negate(), max), type.scale());
  }

  private float float32() {
    float value =
        switch (random.nextInt(4)) {
          case 0 -> (float) float64();
          case 1 -> Float.MIN_VALUE * random.nextInt(100);
          case 2 -> oneOf(List.of(Float.MAX_VALUE, -Float.MAX_VALUE, Float.MIN_NORMAL, -0f));
          default -> Float.intBitsToFloat(random.nextInt());
        };
    return Float.isNaN(value) ? Float.NaN : value;
  }

  private double float64() {
    double value =
        switch (random.nextInt(6)) {
          case 0 -> oneOf(List.of(Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY));
          case 1 -> oneOf(List.of(0.0, -0.0, Double.MAX_VALUE, Double.MIN_NORMAL));
          case 2 -> Double.MIN_VALUE * random.nextInt(100);
          case 3, 4 -> Double.parseDouble(between(-99_999, 99_999) + "e" + random.nextInt(-12, 24));
          default -> Double.longBitsToDouble(random.nextLong());
        };
    return Double.isNaN(value) ? Double.NaN : value;
  }

  private LocalDate date() {
    return switch (random.nextInt(10)) {
      case 0 -> oneOf(List.of(LocalDate.MIN, LocalDate.MAX));
      case 1 -> LocalDate.of(random.nextInt(-3, 4), 1, 1).plusDays(random.nextInt(366));
      default -> LocalDate.ofEpochDay(between(1 - Integer.MAX_VALUE, Integer.MAX_VALUE - 1));
    };
  }

  private LocalTime time() {
    long micros =
        random.nextBoolean() ? between(0, MICROS_PER_DAY) : random.nextInt(25) * 3_600_000_000L;
    return micros == MICROS_PER_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(micros * 1_000);
  }

  private ZoneOffset offset() {
    return ZoneOffset.ofTotalSeconds(
        random.nextBoolean() ? (int) between(-57_599, 57_599) : random.nextInt(-6, 7) * 1_800);
  }

  private Instant instant(TypeKind kind) {
    if (kind == TypeKind.TIMESTAMP_NS || kind == TypeKind.TIMESTAMPTZ_NS) {
      return Instant.EPOCH.plusNanos(between(1 - Long.MAX_VALUE, Long.MAX_VALUE - 1));
    }
    long micros = between(MIN_MICROS, Long.MAX_VALUE - 1);
    Instant instant = Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1_000);
    return switch (kind) {
      case TIMESTAMP_S -> instant.truncatedTo(ChronoUnit.SECONDS);
      case TIMESTAMP_MS -> instant.truncatedTo(ChronoUnit.MILLIS);
      default -> instant;
    };
  }

  private Interval interval() {
    if (random.nextBoolean()) {
      // Coarse parts of mixed signs, so that different intervals are often equally long.
      return new Interval(
          random.nextInt(-1, 2),
          random.nextInt(-2, 3) * 15,
          random.nextInt(-2, 3) * 15L * MICROS_PER_DAY + random.nextInt(-1, 2));
    }
    return new Interval(
        integer(TypeKind.INT32).intValueExact(),
        integer(TypeKind.INT32).intValueExact(),
        anyLong());
  }

  private byte[] blob() {
    byte[] bytes = new byte[random.nextInt(7)];
    random.nextBytes(bytes);
    return bytes;
  }

  private List<@Nullable Object> list(Type type) {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      elements.add(valueOrNull(type.fieldType(0)));
    }
    return elements;
  }

  private Map<String, @Nullable Object> struct(Type type) {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    type.fields().forEach(field -> struct.put(field.name(), valueOrNull(field.type())));
    return struct;
  }

  private Map<Object, @Nullable Object> map(Type type) {
    Type keyType = type.fieldType(0);
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Object key : values(keyType, random.nextInt(4))) {
      if (map.keySet().stream().noneMatch(taken -> Values.compare(keyType, taken, key) == 0)) {
        map.put(key, valueOrNull(type.fieldType(1)));
      }
    }
    return map;
  }
}
