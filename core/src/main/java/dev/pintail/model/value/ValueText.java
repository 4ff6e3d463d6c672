package dev.pintail.model.value;

import dev.pintail.internal.value.Misfit;
import dev.pintail.internal.value.NestedParser;
import dev.pintail.internal.value.NestedPrinter;
import dev.pintail.internal.value.ScalarText;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;

/**
 * The text form of values, in which the catalog holds statistics, defaults, partition values and
 * inlined rows. {@link Values} lists the Java class of each type. NULL has no text form, except
 * inside a nested value.
 */
public final class ValueText {
  private ValueText() {}

  /**
   * The text that DuckDB's cast to VARCHAR gives, with zoned timestamps in UTC. Inside a nested
   * value JSON is quoted like any string. Geometry and variant values are written as blobs. The few
   * doubles that DuckDB misprints, such as 2<sup>81</sup>, are written correctly.
   */
  public static String format(Type type, Object value) {
    return type.isNested()
        ? NestedPrinter.DUCKDB_2.format(type, value)
        : ScalarText.format(type, value);
  }

  /**
   * The inverse of {@link #format}. It also takes what other writers leave in a catalog:
   *
   * <ul>
   *   <li>booleans as {@code 1}, {@code 0}, {@code t} and {@code f};
   *   <li>Java's spellings of floats;
   *   <li>timestamps with a {@code T}, or with no time at all;
   *   <li>zoned values with {@code Z}, any offset, or none, which means UTC;
   *   <li>PostgreSQL's intervals.
   * </ul>
   *
   * <p>A float becomes the nearest value of its width. Nothing else is ever rounded.
   *
   * @throws LakeException with {@link ErrorCode#INVALID_VALUE} if the text is malformed, out of
   *     range, or more precise than the type
   */
  public static Object parse(Type type, String text) {
    try {
      return type.isNested() ? NestedParser.parse(type, text) : ScalarText.parse(type, text);
    } catch (Misfit misfit) {
      throw misfit.toException(text, type);
    }
  }

  /**
   * Reads the SQL literal as which DuckDB inlines a struct column on PostgreSQL and SQLite, such as
   * {@code {'name': 'it''s', 'day': CAST('2024-01-15' AS DATE)}}. The text alone does not tell this
   * form from the normal one: a backslash in quotes is literal here, and an escape there.
   *
   * @throws LakeException with {@link ErrorCode#INVALID_VALUE}, as {@link #parse} does
   */
  public static Object parseStructLiteral(Type struct, String text) {
    if (struct.kind() != TypeKind.STRUCT) {
      throw new IllegalArgumentException("Not a struct: " + struct);
    }
    try {
      return NestedParser.parseLiteral(struct, text);
    } catch (Misfit misfit) {
      throw misfit.toException(text, struct);
    }
  }
}
