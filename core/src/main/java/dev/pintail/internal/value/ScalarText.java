package dev.pintail.internal.value;

import dev.pintail.model.Interval;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;

/** Chooses the text form of each scalar type. */
public final class ScalarText {
  private ScalarText() {}

  public static String format(Type type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN, VARCHAR, JSON, UUID -> value.toString();
      case INT8, INT16, INT32, INT64, INT128, UINT8, UINT16, UINT32, UINT64, UINT128 ->
          value.toString();
      case FLOAT32, FLOAT64 -> NumberText.formatFloat((Number) value);
      case DECIMAL -> NumberText.formatDecimal(type, (BigDecimal) value);
      case DATE -> TemporalPrinter.date((LocalDate) value);
      case TIME, TIME_NS -> TemporalPrinter.time(type.kind(), (LocalTime) value);
      case TIMETZ -> TemporalPrinter.zonedTime((OffsetTime) value);
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS ->
          TemporalPrinter.timestamp((LocalDateTime) value);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> TemporalPrinter.zonedTimestamp((Instant) value);
      case INTERVAL -> IntervalText.format((Interval) value);
      case BLOB, GEOMETRY, VARIANT -> BinaryText.formatBlob((byte[]) value);
      case NULL, STRUCT, LIST, MAP ->
          throw new IllegalArgumentException("No scalar value has the type " + type);
    };
  }

  public static Object parse(Type type, String text) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> parseBoolean(text);
      case INT8, INT16, INT32, INT64, INT128, UINT8, UINT16, UINT32, UINT64, UINT128 ->
          NumberText.parseInteger(type, text);
      case FLOAT32, FLOAT64 -> NumberText.parseFloat(kind, text);
      case DECIMAL -> Numbers.fit(type, NumberText.parseExact(text));
      case DATE, TIME, TIME_NS, TIMETZ, TIMESTAMPTZ, TIMESTAMPTZ_NS ->
          TemporalParser.parse(kind, text);
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS -> TemporalParser.parse(kind, text);
      case INTERVAL -> IntervalText.parse(text);
      // JSON goes unchecked, because a bound in the statistics may be cut short.
      case VARCHAR, JSON -> text;
      case BLOB, GEOMETRY, VARIANT -> BinaryText.parseBlob(text);
      case UUID -> BinaryText.parseUuid(text);
      case NULL -> throw new Misfit("the type holds only NULL");
      case STRUCT, LIST, MAP -> throw new IllegalArgumentException("Not a scalar type: " + type);
    };
  }

  private static boolean parseBoolean(String text) {
    return switch (Names.fold(text)) {
      case "true", "t", "1" -> true;
      case "false", "f", "0" -> false;
      default -> throw new Misfit("expected true or false");
    };
  }
}
