package dev.pintail.model.value;

import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Pieces of DuckDB SQL that carry text and values in and out without loss. */
public final class DuckSql {
  private static final double FIRST_MISPRINTED_DOUBLE = 0x1p63;

  private DuckSql() {}

  public static String literal(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    String quoted = "'" + text.replace("'", "''") + "'";
    // SQL text ends at a NUL.
    return text.indexOf('\0') < 0 ? quoted : "concat(" + quoted.replace("\0", "', chr(0), '") + ")";
  }

  public static String literal(Type type, @Nullable Object value) {
    return value == null
        ? cast("NULL", type)
        : fromText(literal(ValueText.format(type, value)), type);
  }

  public static String cast(String expression, Type type) {
    return "CAST(" + expression + " AS " + type.sql() + ")";
  }

  /**
   * An expression's value in the form that {@link ValueText} parses, whatever the session's
   * settings.
   */
  public static String toText(String expression, Type type) {
    boolean plain =
        !type.contains(
            kind -> kind == TypeKind.FLOAT64 || kind.isZonedTimestamp() || isOpaque(kind));
    String leaves =
        plain
            ? cast(expression, textLeaves(type))
            : mapLeaves(expression, type, DuckSql::leafToText);
    return type.isNested() ? cast(leaves, Type.VARCHAR) : leaves;
  }

  /**
   * The value of text that {@link ValueText} has formatted. It uses {@code text} once, unless that
   * holds variants or geometries within structs.
   */
  public static String fromText(String text, Type type) {
    // In two steps, as some types have their own way of being quoted inside nested text.
    String leaves = type.isNested() ? cast(text, textLeaves(type)) : text;
    if (type.contains(DuckSql::isOpaque)) {
      return type.isNested()
          ? "list_transform([%s], lambda whole: %s)[1]"
              .formatted(leaves, mapLeaves("whole", type, DuckSql::leafFromText))
          : leafFromText(leaves, type);
    }
    return type.contains(kind -> kind == TypeKind.NULL)
        ? "CAST(%s AS %s)"
            .formatted(
                leaves, type.mapLeaves(leaf -> leaf.kind() == TypeKind.NULL ? Type.INT32 : leaf))
        : cast(leaves, type);
  }

  /** The same nested value, with each scalar in it replaced. */
  public static String mapLeaves(
      String expression, Type type, BiFunction<String, Type, String> leaf) {
    return mapLeaves(expression, type, leaf, 0);
  }

  /**
   * DuckDB prints a few huge powers of two as twice their value, so text that reads as one may mean
   * half.
   */
  public static boolean mightBeMisprinted(double value) {
    return Double.isFinite(value)
        && Math.abs(value) >= FIRST_MISPRINTED_DOUBLE
        && Math.abs(Math.abs(value) / Math.scalb(1.0, Math.getExponent(value)) - 1) < 1e-15;
  }

  private static String mapLeaves(
      String expression, Type type, BiFunction<String, Type, String> leaf, int depth) {
    String item = "item" + depth;
    return switch (type.kind()) {
      case LIST ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(expression, item, mapLeaves(item, type.fieldType(0), leaf, depth + 1));
      case MAP ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
              .formatted(expression, item, mapFields(item, type, leaf, depth + 1));
      case STRUCT ->
          "CASE WHEN %s IS NOT NULL THEN %s END"
              .formatted(expression, mapFields(expression, type, leaf, depth));
      default -> leaf.apply(expression, type);
    };
  }

  private static String mapFields(
      String struct, Type type, BiFunction<String, Type, String> leaf, int depth) {
    StringJoiner packed = new StringJoiner(", ", "struct_pack(", ")");
    for (Field field : type.fields()) {
      String value = "struct_extract(%s, %s)".formatted(struct, literal(field.name()));
      packed.add(Names.quote(field.name()) + " := " + mapLeaves(value, field.type(), leaf, depth));
    }
    return packed.toString();
  }

  private static String leafToText(String value, Type type) {
    String plain = cast(value, Type.VARCHAR);
    return switch (type.kind()) {
      case FLOAT64 ->
          "CASE WHEN isfinite(%s) AND abs(%s) > 1e18 THEN printf('%%.17g', %s) ELSE %s END"
              .formatted(value, value, value, plain);
      // In UTC: in some zones the offset has seconds, which DuckDB does not print.
      case TIMESTAMPTZ ->
          "CASE WHEN isfinite(%s) THEN CAST(make_timestamp(epoch_us(%s)) AS VARCHAR) ELSE %s END"
              .formatted(value, value, plain);
      case GEOMETRY -> "CAST(st_aswkb(%s) AS VARCHAR)".formatted(value);
      case VARIANT -> {
        String parts =
            "CAST(variant_to_parquet_variant(%s) AS STRUCT(metadata BLOB, \"value\" BLOB))"
                .formatted(value);
        yield "CASE WHEN %s IS NOT NULL THEN CAST(%s['metadata'] || %s['value'] AS VARCHAR) END"
            .formatted(value, parts, parts);
      }
      default -> plain;
    };
  }

  private static String leafFromText(String text, Type type) {
    return switch (type.kind()) {
      case GEOMETRY -> "st_geomfromwkb(" + cast(text, Type.BLOB) + ")";
      case VARIANT -> "variant_bytes_to_variant(" + cast(text, Type.BLOB) + ")";
      default -> cast(text, type);
    };
  }

  /** Whether values are carried as bytes. */
  private static boolean isOpaque(TypeKind kind) {
    return kind == TypeKind.VARIANT || kind == TypeKind.GEOMETRY;
  }

  private static Type textLeaves(Type type) {
    return type.mapLeaves(leaf -> Type.VARCHAR);
  }
}
