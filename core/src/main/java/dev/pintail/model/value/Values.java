package dev.pintail.model.value;

import dev.pintail.internal.value.Coercion;
import dev.pintail.internal.value.Misfit;
import dev.pintail.internal.value.ValueOrder;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Interval;
import dev.pintail.model.Type;

/**
 * The values of each type, and their order. SQL's NULL is Java's {@code null}.
 *
 * <table>
 *   <caption>The one Java class of each type</caption>
 *   <tr><th>Type<th>Class<th>Notes
 *   <tr><td>boolean<td>{@code Boolean}<td>
 *   <tr><td>int8, int16, int32, uint8, uint16<td>{@code Integer}<td>
 *   <tr><td>int64, uint32<td>{@code Long}<td>
 *   <tr><td>uint64, int128, uint128<td>{@code BigInteger}<td>
 *   <tr><td>float32<td>{@code Float}<td>
 *   <tr><td>float64<td>{@code Double}<td>
 *   <tr><td>decimal<td>{@code BigDecimal}<td>At the scale of the type
 *   <tr><td>date<td>{@code LocalDate}<td>{@code MAX} and {@code MIN} are the infinities
 *   <tr><td>time<td>{@code LocalTime}<td>{@code MAX} is 24:00:00
 *   <tr><td>time_ns<td>{@code LocalTime}<td>24:00:00 has no value
 *   <tr><td>timetz<td>{@code OffsetTime}<td>{@code LocalTime.MAX} is 24:00:00
 *   <tr><td>timestamp, timestamp_s, timestamp_ms, timestamp_ns<td>{@code LocalDateTime}
 *       <td>{@code MAX} and {@code MIN} are the infinities
 *   <tr><td>timestamptz, timestamptz_ns<td>{@code Instant}
 *       <td>{@code MAX} and {@code MIN} are the infinities
 *   <tr><td>interval<td>{@link Interval}<td>
 *   <tr><td>varchar, json<td>{@code String}<td>
 *   <tr><td>blob<td>{@code byte[]}<td>
 *   <tr><td>uuid<td>{@code UUID}<td>
 *   <tr><td>geometry<td>{@code byte[]}<td>Well-known binary
 *   <tr><td>variant<td>{@code byte[]}<td>Parquet Variant: the metadata, then the value
 *   <tr><td>null<td>none<td>Always {@code null}
 *   <tr><td>list<td>{@code List<Object>}<td>Elements may be {@code null}
 *   <tr><td>struct<td>{@code Map<String, Object>}<td>Every field, in order
 *   <tr><td>map<td>{@code Map<Object, Object>}<td>In order of insertion; no key is {@code null}
 * </table>
 */
public final class Values {
  private Values() {}

  /**
   * Compares two values as DuckDB does, which often is not as Java does: strings go by their UTF-8
   * bytes, blobs and UUIDs are unsigned, NaN is the greatest float and equals itself, -0.0 equals
   * 0.0, and an interval's month equals 30 days of 24 hours. Nested values go part by part, with
   * NULL last; DuckDB sorts those differently if they hold an interval or a timetz.
   */
  public static int compare(Type type, Object a, Object b) {
    return ValueOrder.compare(type, a, b);
  }

  /**
   * Converts an object to the class of the type, without changing its value. Besides that class, it
   * takes:
   *
   * <ul>
   *   <li>for numbers, any {@code Number} that the type holds exactly;
   *   <li>for timestamps, {@code LocalDate}; for zoned ones, {@code OffsetDateTime} and {@code
   *       ZonedDateTime};
   *   <li>for intervals, {@code Duration} and {@code Period};
   *   <li>for text, {@code CharSequence} and {@code Character}; for bytes, {@code ByteBuffer};
   *   <li>for lists, any collection or array;
   *   <li>for structs, a map with names in any order and letter case. Missing fields are NULL.
   * </ul>
   *
   * <p>Strings are never parsed into other types. The result shares no mutable state with the
   * argument.
   *
   * @throws LakeException with {@link ErrorCode#INVALID_VALUE} if the value does not fit exactly
   */
  public static Object coerce(Type type, Object javaValue) {
    try {
      return Coercion.coerce(type, javaValue);
    } catch (Misfit misfit) {
      throw misfit.toException(javaValue, type);
    }
  }
}
