package dev.pintail.model.file;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells by who wrote a Parquet file whether the bounds in its footer can be trusted. */
public final class FooterBounds {
  private static final Pattern WRITER = Pattern.compile("(\\S+) version v?(\\d{1,9})\\..*");

  /** Until this version, Arrow's C++ writer compared decimals wrongly (PARQUET-1655). */
  private static final int FIRST_SOUND_ARROW = 4;

  private FooterBounds() {}

  /**
   * Without column orders, the format leaves the meaning of bounds open. Old writers compared
   * decimals, strings and INT96 as signed bytes, and unsigned numbers as signed ones.
   */
  public static boolean areSound(@Nullable String createdBy, boolean hasColumnOrders) {
    if (createdBy == null) {
      return hasColumnOrders;
    }
    Matcher writer = WRITER.matcher(createdBy);
    if (writer.matches()
        && writer.group(1).startsWith("parquet-cpp")
        && Integer.parseInt(writer.group(2)) < FIRST_SOUND_ARROW) {
      return false;
    }
    // DuckDB ordered each type by its values long before it said so.
    return hasColumnOrders || createdBy.startsWith("DuckDB");
  }
}
