package dev.pintail.load.internal.value;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.load.internal.value.LoadOptions.DateOrder;
import dev.pintail.load.internal.value.LoadOptions.DecimalMark;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Turns the text of a cell into a scalar of the class that {@link Values} lists for a type: exactly
 * what it says, or an error.
 */
public record CellReader(
    LoadOptions options, Readings<DecimalMark> marks, Readings<DateOrder> orders) {
  private static final Set<String> YES = Set.of("true", "t", "yes", "y", "1");
  private static final Set<String> NO = Set.of("false", "f", "no", "n", "0");

  /** The text is trimmed, and not empty. */
  public Object read(Type type, String text) {
    TypeKind kind = type.kind();
    if (isNumeric(kind)) {
      return number(type, text);
    }
    if (isDated(kind)) {
      return moment(type, text);
    }
    return switch (kind) {
      case BOOLEAN -> {
        if (!YES.contains(Names.fold(text)) && !NO.contains(Names.fold(text))) {
          throw notA("true or false", text, "");
        }
        yield YES.contains(Names.fold(text));
      }
      case TIME, TIME_NS -> {
        LocalTime time = Moment.readTime(text);
        yield time == null
            ? printed(type, text).orElseThrow(() -> notA("a time of day", text, ""))
            : fit(type, time, text);
      }
      case TIMETZ ->
          printed(type, text).orElseThrow(() -> notA("a time like 14:30:00+01", text, ""));
      case VARIANT, GEOMETRY ->
          throw invalid("A " + type + " can be loaded only from Parquet, or from an export.");
      default -> ValueText.parse(type, text);
    };
  }

  public static boolean isNumeric(TypeKind kind) {
    return kind.isInteger() || kind.isFloat() || kind == TypeKind.DECIMAL;
  }

  public static boolean isDated(TypeKind kind) {
    return kind == TypeKind.DATE || kind.isZonelessTimestamp() || kind.isZonedTimestamp();
  }

  /** A value in just the form in which SQL prints it, such as infinity, which loses nothing. */
  static Optional<Object> printed(Type type, String text) {
    try {
      return Optional.of(ValueText.parse(type, text))
          .filter(
              value ->
                  ValueText.format(type, value).replace(", ", ",").equals(text.replace(", ", ",")));
    } catch (LakeException malformed) {
      return Optional.empty();
    }
  }

  static Object fitNumber(Type type, BigDecimal number, String text) {
    if (!type.kind().isFloat()) {
      return fit(type, number, text);
    }
    // A BigDecimal has no negative zero.
    String digits = number.signum() == 0 && text.startsWith("-") ? "-0" : number.toString();
    if (type.kind() == TypeKind.FLOAT64 && Numerals.fitsDouble(number)) {
      return Double.valueOf(digits);
    }
    if (type.kind() == TypeKind.FLOAT32 && Numerals.agrees(number, Float.parseFloat(digits))) {
      return Float.valueOf(digits);
    }
    throw wouldChange(text, type);
  }

  public static LakeException invalid(String message) {
    return ErrorCode.INVALID_VALUE.error(message);
  }

  public static LakeException wouldChange(String text, Type type) {
    return invalid(
        "%s cannot be stored as %s without changing it.".formatted(Cells.show(text), type));
  }

  private Object number(Type type, String text) {
    BigDecimal number = null;
    for (DecimalMark mark : marks.possible()) {
      BigDecimal reading = Numerals.read(text, mark);
      if (reading != null && number != null && reading.compareTo(number) != 0) {
        throw invalid(
            "%s is ambiguous: it could be %s or %s. Say which comes before a fraction, with --decimal point or --decimal comma."
                .formatted(Cells.show(text), plain(number), plain(reading)));
      }
      number = reading == null ? number : reading;
    }
    if (number == null) {
      if (type.kind().isFloat() && Numerals.isNotFinite(text)) {
        double value =
            Names.same(text, "nan")
                ? Double.NaN
                : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        return type.kind() == TypeKind.FLOAT64 ? (Object) value : (Object) (float) value;
      }
      boolean otherMark =
          Arrays.stream(DecimalMark.values()).anyMatch(mark -> Numerals.read(text, mark) != null);
      throw otherMark
          ? notA(
              "a number with a decimal " + Names.fold(marks.possible().iterator().next().name()),
              text,
              marks.evidence())
          : notA("a number", text, "");
    }
    if (!options.zeroPadded() && Numerals.isZeroPadded(text)) {
      throw invalid(
          "%s would lose its leading zeros as %s. If they mean nothing, give --zero-padded."
              .formatted(Cells.show(text), type));
    }
    return fitNumber(type, number, text);
  }

  private Object moment(Type type, String text) {
    Moment moment =
        Moment.read(
            Moment.fits(text, "dddddddd")
                ? new StringBuilder(text).insert(6, '-').insert(4, '-').toString()
                : text);
    if (moment == null) {
      String hint = " If a spreadsheet wrote it, format the column as dates and save it again.";
      return printed(type, text)
          .orElseThrow(() -> notA("a date", text, Numerals.isPlain(text) ? hint : ""));
    }
    LocalDate date = date(moment, text);
    LocalDateTime local = date.atTime(requireNonNullElse(moment.time(), LocalTime.MIDNIGHT));
    ZoneOffset offset = moment.offset();
    if (type.kind().isZonedTimestamp()) {
      return fit(type, local.toInstant(offset == null ? offsetAt(local, text) : offset), text);
    }
    if (offset != null) {
      String problem =
          "has a time zone, which "
              + type
              + " cannot hold. To store the time that it is in one zone";
      local = LocalDateTime.ofInstant(local.toInstant(offset), zone(text, problem));
    }
    if (type.kind() != TypeKind.DATE) {
      return fit(type, local, text);
    }
    if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw invalid(Cells.show(text) + " would lose its time of day as a DATE.");
    }
    return local.toLocalDate();
  }

  private LocalDate date(Moment moment, String text) {
    int firstYear = requireNonNullElse(options.firstYear(), 1950);
    Map<LocalDate, DateOrder> readings = new LinkedHashMap<>();
    for (DateOrder order : orders.possible()) {
      LocalDate date = moment.date(order, firstYear);
      if (date != null && (readings.isEmpty() || !moment.dotted() || moment.shortYear())) {
        readings.putIfAbsent(date, order);
      }
    }
    if (readings.isEmpty()) {
      throw notA("a possible date", text, moment.order() == null ? orders.evidence() : "");
    }
    boolean centuryUnknown = moment.shortYear() && options.firstYear() == null;
    if (readings.size() == 1 && !centuryUnknown) {
      return readings.keySet().iterator().next();
    }
    StringBuilder message = new StringBuilder(Cells.show(text)).append(" is ambiguous.");
    if (readings.size() > 1) {
      StringJoiner choices =
          new StringJoiner(", or ", " Say where its day and month are: give ", ".");
      readings.forEach(
          (day, order) -> choices.add("--date-order " + Names.fold(order.name()) + " for " + day));
      message.append(choices);
    }
    if (centuryUnknown) {
      message.append(
          " Its year has two digits: give the earliest that it can be, as in --first-year 1950.");
    }
    throw invalid(message.toString());
  }

  private ZoneOffset offsetAt(LocalDateTime local, String text) {
    ZoneId zone =
        zone(text, "has no time zone, and the column needs one. To say where it was written");
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw invalid(
          "%s %s in %s, as the clocks changed. Write its offset in the file."
              .formatted(
                  Cells.show(text), offsets.isEmpty() ? "never happened" : "happened twice", zone));
    }
    return offsets.get(0);
  }

  private ZoneId zone(String text, String problem) {
    ZoneId zone = options.timezone();
    if (zone == null) {
      throw invalid(
          "%s %s, give --timezone, as in --timezone UTC.".formatted(Cells.show(text), problem));
    }
    return zone;
  }

  private static Object fit(Type type, Object value, String text) {
    try {
      return Values.coerce(type, value);
    } catch (LakeException misfit) {
      throw wouldChange(text, type);
    }
  }

  private static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  private static LakeException notA(String expected, String text, String more) {
    String shown = Cells.show(text);
    boolean missing =
        Cells.isPlaceholder(text) || Numerals.isNotFinite(text) || text.startsWith("0000-00-00");
    return invalid(
        "%s is not %s.%s"
            .formatted(
                shown,
                expected,
                missing ? " If it stands for a missing value, give --null=" + shown + "." : more));
  }
}
