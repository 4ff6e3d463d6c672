package dev.pintail.bridge.internal.delta;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.pintail.bridge.internal.view.TableView;
import dev.pintail.bridge.internal.view.TableView.ColumnBounds;
import dev.pintail.model.file.ExternalFile;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The statistics by which Delta's readers skip a file. */
final class DeltaStats {
  /** Some readers take a JSON number as a double. */
  private static final int EXACT_DIGITS = 15;

  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private DeltaStats() {}

  static String of(TableView view, ExternalFile footer) {
    JsonObject least = new JsonObject();
    JsonObject greatest = new JsonObject();
    JsonObject nulls = new JsonObject();
    for (ColumnBounds bounds : view.bounds(footer)) {
      String name = bounds.column().name();
      JsonPrimitive min = bound(bounds.min(), false);
      JsonPrimitive max = bound(bounds.max(), true);
      if (min != null && max != null) {
        least.add(name, min);
        greatest.add(name, max);
      }
      if (bounds.nullCount() != null) {
        nulls.addProperty(name, bounds.nullCount());
      }
    }
    JsonObject stats =
        Json.of("numRecords", footer.recordCount(), "minValues", least, "maxValues", greatest);
    stats.add("nullCount", nulls);
    // Tight bounds would answer min() and max(), though their rows may be deleted.
    stats.addProperty("tightBounds", false);
    return stats.toString();
  }

  private static @Nullable JsonPrimitive bound(@Nullable Object value, boolean upper) {
    if (value instanceof BigDecimal decimal) {
      return decimal.precision() <= EXACT_DIGITS ? new JsonPrimitive(decimal) : null;
    }
    if (value instanceof Number number) {
      return new JsonPrimitive(number);
    }
    if (value instanceof LocalDate date) {
      return isModern(date) ? new JsonPrimitive(date.toString()) : null;
    }
    if (value instanceof LocalDateTime time) {
      return timestamp(time, upper, "");
    }
    if (value instanceof Instant time) {
      return timestamp(LocalDateTime.ofInstant(time, ZoneOffset.UTC), upper, "Z");
    }
    return value instanceof String text ? new JsonPrimitive(text) : null;
  }

  private static @Nullable JsonPrimitive timestamp(LocalDateTime time, boolean upper, String zone) {
    LocalDateTime rounded = time.plusNanos(upper ? 999_999 : 0).truncatedTo(ChronoUnit.MILLIS);
    return isModern(rounded.toLocalDate())
        ? new JsonPrimitive(MILLISECONDS.format(rounded) + zone)
        : null;
  }

  /** Readers differ in their calendars before this, and in their spelling after it. */
  private static boolean isModern(LocalDate date) {
    return date.getYear() >= 1900 && date.getYear() < 9999;
  }
}
