package dev.pintail.load.internal;

import dev.pintail.model.Type;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a load. Whatever is null is found out from each file.
 *
 * @param key the columns by which rows are upserted; empty to append
 * @param replace whether a file that has changed takes the place of the rows that it brought
 * @param types of new columns, by name
 * @param skip the lines above the header
 * @param skipFooter the rows below the data
 * @param columns names that replace those of the header
 * @param nulls texts that stand for NULL
 * @param firstYear starts the century in which two-digit years fall
 */
public record LoadOptions(
    List<String> key,
    boolean evolve,
    boolean force,
    boolean replace,
    Map<String, Type> types,
    @Nullable FileKind kind,
    Charset encoding,
    @Nullable Character separator,
    @Nullable Integer skip,
    @Nullable Integer skipFooter,
    boolean header,
    List<String> columns,
    boolean shortRows,
    Set<String> nulls,
    @Nullable DecimalMark decimal,
    boolean zeroPadded,
    @Nullable DateOrder dateOrder,
    @Nullable Integer firstYear,
    @Nullable ZoneId timezone) {

  /** The formats that can be loaded. */
  public enum FileKind {
    CSV,
    JSONL,
    PARQUET,
    /** CSV that Pintail wrote. */
    EXPORTED,
    /** The same without guards. */
    EXACT
  }

  /** What comes before a number's fraction. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** The order of day, month and year in a date that is all digits. */
  public enum DateOrder {
    DMY,
    MDY,
    YMD
  }

  boolean isNull(String text) {
    return !nulls.isEmpty() && nulls.contains(text.strip());
  }

  /** Whether the user has said how a CSV file is laid out. */
  boolean describesLayout() {
    return separator != null
        || skip != null
        || skipFooter != null
        || !header
        || !columns.isEmpty()
        || shortRows;
  }

  Set<DecimalMark> marks() {
    return decimal == null ? EnumSet.allOf(DecimalMark.class) : EnumSet.of(decimal);
  }

  Set<DateOrder> orders() {
    return dateOrder == null ? EnumSet.allOf(DateOrder.class) : EnumSet.of(dateOrder);
  }

  Optional<Type> typeOf(String column) {
    return ColumnNames.find(types.keySet(), column).map(types::get);
  }
}
