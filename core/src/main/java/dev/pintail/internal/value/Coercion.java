package dev.pintail.internal.value;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.pintail.model.Interval;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Ticks;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns an application's objects into the class of their type, where that loses nothing. */
public final class Coercion {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private Coercion() {}

  public static Object coerce(Type type, Object value) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> as(Boolean.class, value);
      case INT8, INT16, INT32, INT64, INT128, UINT8, UINT16, UINT32, UINT64, UINT128 ->
          toInteger(type, as(Number.class, value));
      case FLOAT32, FLOAT64 -> toFloat(kind, as(Number.class, value));
      case DECIMAL -> Numbers.fit(type, Numbers.exact(as(Number.class, value)));
      case DATE -> Ticks.fit(as(LocalDate.class, value));
      case TIME, TIME_NS -> Ticks.fit(kind, as(LocalTime.class, value));
      case TIMETZ -> Ticks.fit(as(OffsetTime.class, value));
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS ->
          Ticks.fit(kind, toLocalDateTime(value));
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> Ticks.fit(kind, toInstant(value));
      case INTERVAL -> toInterval(value);
      case VARCHAR -> toText(value);
      case JSON -> requireJson(toText(value));
      case BLOB, GEOMETRY, VARIANT -> toBytes(value);
      case UUID -> as(UUID.class, value);
      case NULL -> throw new Misfit("the type holds only NULL");
      case LIST -> toList(type, value);
      case STRUCT -> toStruct(type, (Map<?, ?>) as(Map.class, value));
      case MAP -> toMap(type, (Map<?, ?>) as(Map.class, value));
    };
  }

  private static <T> T as(Class<T> expected, Object value) {
    if (!expected.isInstance(value)) {
      throw new Misfit(
          "it is a %s, where a %s is needed"
              .formatted(value.getClass().getTypeName(), expected.getTypeName()));
    }
    return expected.cast(value);
  }

  private static Object toInteger(Type type, Number number) {
    return Numbers.isPrimitiveInteger(number)
        ? Numbers.fitInteger(type.kind(), number.longValue())
        : Numbers.fit(type, Numbers.exact(number));
  }

  private static Object toFloat(TypeKind kind, Number number) {
    double nearest = kind == TypeKind.FLOAT32 ? number.floatValue() : number.doubleValue();
    boolean exact =
        (number instanceof Double || number instanceof Float)
            ? Double.compare(nearest, number.doubleValue()) == 0
            : Double.isFinite(nearest)
                && new BigDecimal(nearest).compareTo(Numbers.exact(number)) == 0;
    if (!exact) {
      throw new Misfit("the type cannot hold it exactly");
    }
    if (kind == TypeKind.FLOAT32) {
      return (float) nearest;
    }
    return nearest;
  }

  private static LocalDateTime toLocalDateTime(Object value) {
    return value instanceof LocalDate date ? Ticks.startOf(date) : as(LocalDateTime.class, value);
  }

  private static Instant toInstant(Object value) {
    if (value instanceof OffsetDateTime timestamp) {
      // JDBC drivers use the two extremes for the infinities.
      return timestamp.equals(OffsetDateTime.MAX) || timestamp.equals(OffsetDateTime.MIN)
          ? Ticks.asUtc(timestamp.toLocalDateTime())
          : timestamp.toInstant();
    }
    return value instanceof ZonedDateTime zoned ? zoned.toInstant() : as(Instant.class, value);
  }

  private static Interval toInterval(Object value) {
    try {
      if (value instanceof Period period) {
        long months = period.getYears() * 12L + period.getMonths();
        return new Interval(Math.toIntExact(months), period.getDays(), 0);
      }
      if (value instanceof Duration duration) {
        if (duration.toNanosPart() % Ticks.NANOS_PER_MICRO != 0) {
          throw Misfit.losesDigits();
        }
        return new Interval(0, 0, duration.dividedBy(Duration.ofNanos(Ticks.NANOS_PER_MICRO)));
      }
    } catch (ArithmeticException overflow) {
      throw Misfit.outOfRange();
    }
    return as(Interval.class, value);
  }

  private static String toText(Object value) {
    Object text = value instanceof Character ? value : as(CharSequence.class, value);
    return requireUnicode(text.toString());
  }

  /** A copy, since the caller may reuse its buffer before the row is committed. */
  private static byte[] toBytes(Object value) {
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return bytes;
    }
    return as(byte[].class, value).clone();
  }

  private static List<@Nullable Object> toList(Type type, Object value) {
    Collection<?> given =
        value.getClass().isArray()
            ? IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList()
            : (Collection<?>) as(Collection.class, value);
    List<@Nullable Object> elements = new ArrayList<>(given.size());
    for (Object element : given) {
      elements.add(coercePart(type.fieldType(0), element));
    }
    return elements;
  }

  private static Map<String, @Nullable Object> toStruct(Type type, Map<?, ?> given) {
    StructBuilder struct = new StructBuilder(type);
    for (Map.Entry<?, ?> entry : given.entrySet()) {
      if (!(entry.getKey() instanceof CharSequence name)) {
        throw new Misfit("the key " + entry.getKey() + " is not a string");
      }
      struct.put(name.toString(), fieldType -> coercePart(fieldType, entry.getValue()));
    }
    return struct.build();
  }

  private static Map<Object, @Nullable Object> toMap(Type type, Map<?, ?> given) {
    MapBuilder map = new MapBuilder(type);
    for (Map.Entry<?, ?> entry : given.entrySet()) {
      map.put(
          coercePart(type.fieldType(0), entry.getKey()),
          coercePart(type.fieldType(1), entry.getValue()));
    }
    return map.build();
  }

  private static @Nullable Object coercePart(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    try {
      return coerce(type, value);
    } catch (Misfit misfit) {
      throw type.isNested() ? misfit : misfit.within(Misfit.show(value));
    }
  }

  /** Encoding an unpaired surrogate as UTF-8 would silently turn it into a question mark. */
  private static String requireUnicode(String text) {
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new Misfit(
            String.format(Locale.ROOT, "it has the unpaired surrogate U+%04X", codePoint));
      }
      i += Character.charCount(codePoint);
    }
    return text;
  }

  private static String requireJson(String text) {
    // Gson passes over this mark, but DuckDB does not.
    if (text.startsWith(BYTE_ORDER_MARK)) {
      throw new Misfit("it starts with a byte order mark");
    }
    try (JsonReader reader = new JsonReader(new StringReader(text))) {
      reader.setStrictness(Strictness.STRICT);
      reader.setNestingLimit(Integer.MAX_VALUE);
      while (reader.peek() != JsonToken.END_DOCUMENT) {
        readToken(reader);
      }
    } catch (IOException malformed) {
      throw new Misfit("it is not well-formed JSON");
    }
    return text;
  }

  /** Skipping a whole value instead would leave the strings in it unchecked. */
  private static void readToken(JsonReader reader) throws IOException {
    switch (reader.peek()) {
      case BEGIN_ARRAY -> reader.beginArray();
      case END_ARRAY -> reader.endArray();
      case BEGIN_OBJECT -> reader.beginObject();
      case END_OBJECT -> reader.endObject();
      case NAME -> requireUnicode(reader.nextName());
      case STRING -> requireUnicode(reader.nextString());
      default -> reader.skipValue();
    }
  }
}
