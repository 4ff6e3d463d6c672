package dev.pintail.jdbc.internal;

import dev.pintail.engine.Cursor;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives values JDBC's classes, but leaves an outermost timestamp a {@link LocalDateTime}. */
enum JdbcValues implements Cursor.ValueBuilder<Object> {
  EXACT;

  /** What {@code getObject} gives. */
  static @Nullable Object usual(@Nullable Object exact) {
    return exact instanceof LocalDateTime time ? LegacyTimes.timestampIfExact(time) : exact;
  }

  @Override
  public Object scalar(Type type, Object value) {
    return switch (type.kind()) {
      case INT8 -> (Object) ((Integer) value).byteValue();
      case INT16, UINT8 -> (Object) ((Integer) value).shortValue();
      case TIMESTAMPTZ -> inUtc((Instant) value);
      case INTERVAL -> ValueText.format(type, value);
      default -> value;
    };
  }

  @Override
  public Object list(String elementType, List<@Nullable Object> elements) {
    return new SqlArray(elementType, parts(elements));
  }

  @Override
  public Object struct(String type, List<String> names, List<@Nullable Object> fields) {
    return new SqlStruct(type, parts(fields));
  }

  @Override
  public Object map(List<@Nullable Object> keys, List<@Nullable Object> values) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      map.put(usual(keys.get(i)), usual(values.get(i)));
    }
    return map;
  }

  private static @Nullable Object[] parts(List<@Nullable Object> exact) {
    exact.replaceAll(JdbcValues::usual);
    return exact.toArray();
  }

  private static OffsetDateTime inUtc(Instant instant) {
    if (instant.equals(Instant.MAX)) {
      return OffsetDateTime.MAX;
    }
    return instant.equals(Instant.MIN) ? OffsetDateTime.MIN : instant.atOffset(ZoneOffset.UTC);
  }
}
