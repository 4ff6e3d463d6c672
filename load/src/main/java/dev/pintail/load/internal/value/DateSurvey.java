package dev.pintail.load.internal.value;

import dev.pintail.load.internal.value.LoadOptions.DateOrder;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.time.LocalTime;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What the dates and timestamps of a column have in common. */
final class DateSurvey {
  /** Any century with leap days will do for telling possible dates from others. */
  private static final int SOME_CENTURY = 2000;

  private static final int NANOS_PER_MICRO = 1_000;
  private static final String TO_THE_SECOND = "dddd-dd-dd dd:dd:dd";
  private static final Pattern PLAIN_ENDING =
      Pattern.compile("(\\.\\d{1,6})?(Z|[-+](0\\d|1[0-4])(:\\d\\d)?)?");

  final Readings<DateOrder> orders;

  private long possible;
  private long impossible;
  private boolean timed;
  private boolean nanos;
  private boolean zoned;
  private boolean zoneless;
  private boolean plain = true;

  DateSurvey(LoadOptions options) {
    this.orders = new Readings<>(DateOrder.values(), options.dateOrder());
  }

  /** False if the text is not shaped like a date. */
  boolean add(String text, long line) {
    Moment moment = Moment.read(text);
    if (moment == null) {
      return false;
    }
    Predicate<DateOrder> fits = order -> moment.date(order, SOME_CENTURY) != null;
    if (moment.order() == null) {
      orders.narrow(fits, text, line);
    }
    if (fits.test(DateOrder.YMD) || fits.test(DateOrder.DMY) || fits.test(DateOrder.MDY)) {
      possible++;
    } else {
      impossible++;
    }
    LocalTime time = moment.time();
    timed |= time != null;
    nanos |= time != null && time.toNanoOfDay() % NANOS_PER_MICRO != 0;
    zoned |= moment.offset() != null;
    zoneless |= moment.offset() == null;
    plain = plain && isPlain(text);
    return true;
  }

  /** Whether all are in ISO's spelling, and the type holds them exactly. */
  boolean plainlyFits(Type type) {
    return plain
        && impossible == 0
        && switch (type.kind()) {
          case DATE -> !timed;
          case TIMESTAMP -> !zoned;
          case TIMESTAMPTZ -> !zoneless;
          default -> false;
        };
  }

  /** A few impossible dates are mistakes, to be reported. Many are codes. */
  static Type typeOf(List<DateSurvey> surveys) {
    if (surveys.stream().mapToLong(survey -> survey.possible - survey.impossible).sum() < 0) {
      return Type.VARCHAR;
    }
    if (surveys.stream().anyMatch(survey -> survey.zoned)) {
      return Type.TIMESTAMPTZ;
    }
    if (surveys.stream().anyMatch(survey -> survey.nanos)) {
      return Type.of(TypeKind.TIMESTAMP_NS);
    }
    return surveys.stream().anyMatch(survey -> survey.timed) ? Type.TIMESTAMP : Type.DATE;
  }

  private static boolean isPlain(String text) {
    return Moment.fits(text, "dddd-dd-dd")
        || Moment.fits(text, TO_THE_SECOND)
        || (Moment.startsLike(text, TO_THE_SECOND)
            && PLAIN_ENDING.matcher(text.substring(TO_THE_SECOND.length())).matches());
  }
}
