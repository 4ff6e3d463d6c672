package dev.pintail.load.internal.value;

import static java.util.Objects.requireNonNull;

import dev.pintail.load.internal.value.LoadOptions.DecimalMark;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.Values;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the numbers of a column have in common. */
final class NumberSurvey {
  /** Phone numbers, codes such as 12E3, and footnotes such as (1). */
  private static final Pattern CODE =
      Pattern.compile("\\+[\\d\\h.]{7,}+(?<!\\.\\d{1,2})|\\d+[eE]\\d+|\\(\\d+\\)|\\d+-");

  /** Like 555 123 456 or 192.168.100.200. Amounts would not all have one length. */
  private static final Pattern GROUPED = Pattern.compile("\\d{3}([.\\h]\\d{3}){2,}");

  final Readings<DecimalMark> marks;

  private final Map<DecimalMark, Range> ranges = new EnumMap<>(DecimalMark.class);
  private final boolean zerosArePadding;
  private boolean zeroPadded;
  private boolean code;
  private boolean allGrouped = true;
  private boolean finite;
  private boolean notFinite;

  /** The numbers, as they are with one of the marks. */
  private static final class Range {
    BigDecimal min = BigDecimal.ZERO;
    BigDecimal max = BigDecimal.ZERO;
    int scale;
    boolean fractional;
    boolean fitsDouble = true;

    void add(BigDecimal number) {
      min = min.min(number);
      max = max.max(number);
      fractional |= number.scale() != 0;
      scale = number.scale() > scale ? Math.max(scale, number.stripTrailingZeros().scale()) : scale;
      fitsDouble = fitsDouble && Numerals.fitsDouble(number);
    }

    void add(Range other) {
      min = min.min(other.min);
      max = max.max(other.max);
      fractional |= other.fractional;
      scale = Math.max(scale, other.scale);
      fitsDouble &= other.fitsDouble;
    }

    boolean fitsExactly(Type type) {
      try {
        Values.coerce(type, min);
        Values.coerce(type, max);
        return scale <= type.scale();
      } catch (LakeException misfit) {
        return false;
      }
    }
  }

  NumberSurvey(LoadOptions options) {
    this.marks = new Readings<>(DecimalMark.values(), options.decimal());
    this.zerosArePadding = options.zeroPadded();
    EnumSet.allOf(DecimalMark.class).forEach(mark -> ranges.put(mark, new Range()));
  }

  /** False if the text is no number. */
  boolean add(String text, long line) {
    boolean plain = Numerals.isPlain(text);
    BigDecimal withPoint = Numerals.read(text, DecimalMark.POINT);
    BigDecimal withComma =
        plain && text.indexOf('.') < 0 ? withPoint : Numerals.read(text, DecimalMark.COMMA);
    if (withPoint == null && withComma == null) {
      boolean special = Numerals.isNotFinite(text);
      notFinite |= special;
      return special;
    }
    if (withPoint == null || withComma == null) {
      marks.narrow(mark -> (mark == DecimalMark.POINT) == (withPoint != null), text, line);
    }
    for (DecimalMark mark : marks.possible()) {
      BigDecimal number = mark == DecimalMark.POINT ? withPoint : withComma;
      if (number != null) {
        range(mark).add(number);
      }
    }
    finite = true;
    zeroPadded = zeroPadded || (!zerosArePadding && Numerals.isZeroPadded(text));
    code = code || (!plain && CODE.matcher(text).matches());
    allGrouped = allGrouped && GROUPED.matcher(text).matches();
    return true;
  }

  /** A number of JSON's, which has only one reading. */
  void add(BigDecimal number) {
    ranges.values().forEach(range -> range.add(number));
    finite = true;
    allGrouped = false;
  }

  /** Whether the type holds every number exactly, if they are all spelled plainly. */
  boolean plainlyFits(Type type) {
    Range range = range(DecimalMark.POINT);
    boolean settled =
        marks.possible().equals(Set.of(DecimalMark.POINT))
            || (marks.possible().contains(DecimalMark.POINT) && !range.fractional);
    return settled
        && !zeroPadded
        && (type.kind() == TypeKind.FLOAT64
            ? range.fitsDouble
            : ((type.kind().isInteger() || type.kind() == TypeKind.DECIMAL)
                && range.fitsExactly(type)));
  }

  /** VARCHAR if they are codes, or no numeric type holds them all. */
  static Type typeOf(List<NumberSurvey> surveys) {
    Range all = new Range();
    surveys.forEach(survey -> all.add(survey.range(survey.marks.possible().iterator().next())));
    List<NumberSurvey> finite = surveys.stream().filter(survey -> survey.finite).toList();
    if (finite.stream().allMatch(survey -> survey.allGrouped)
        || finite.stream()
            .anyMatch(survey -> survey.zeroPadded || (survey.code && all.scale == 0))) {
      return Type.VARCHAR;
    }
    boolean notFinite = surveys.stream().anyMatch(survey -> survey.notFinite);
    if ((all.fractional || notFinite) && all.fitsDouble) {
      return Type.FLOAT64;
    }
    return Stream.of(
            Type.INT64, Type.decimal(Type.MAX_PRECISION, Math.min(all.scale, Type.MAX_PRECISION)))
        .filter(type -> !notFinite && all.fitsExactly(type))
        .findFirst()
        .orElse(Type.VARCHAR);
  }

  private Range range(DecimalMark mark) {
    return requireNonNull(ranges.get(mark));
  }
}
