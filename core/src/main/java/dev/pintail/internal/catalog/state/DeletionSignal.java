package dev.pintail.internal.catalog.state;

import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@link Options#LAST_FILE_DELETION}, from which a commit tells at no cost whether it
 * has to look into the {@link DeletionStore}. Earlier releases and copies leave any text there.
 *
 * @param floor the store has every deletion that ended after this serial
 * @param serial grows whenever a deletion begins or ends
 * @param underWay whether any deletion has begun and not ended
 */
public record DeletionSignal(long floor, long serial, boolean underWay) {
  public static final OptionKey KEY = OptionKey.global(Options.LAST_FILE_DELETION);

  private static final Pattern TEXT = Pattern.compile("(\\d{1,18}):(\\d{1,18}):(deleting|idle)");

  public static Optional<DeletionSignal> parse(@Nullable String text) {
    return Optional.ofNullable(text)
        .map(TEXT::matcher)
        .filter(Matcher::matches)
        .map(
            parts ->
                new DeletionSignal(
                    Long.parseLong(parts.group(1)),
                    Long.parseLong(parts.group(2)),
                    parts.group(3).equals("deleting")));
  }

  /** Whether the store has every deletion that ended between two values. */
  public static boolean isRecordedBetween(@Nullable String earlier, @Nullable String later) {
    Optional<Long> from = parse(earlier).map(DeletionSignal::serial);
    return Objects.equals(earlier, later)
        || (from.isPresent()
            && parse(later)
                .filter(to -> to.floor <= from.get() && from.get() <= to.serial)
                .isPresent());
  }

  String text() {
    return floor + ":" + serial + ":" + (underWay ? "deleting" : "idle");
  }
}
