package dev.pintail.model;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The type of a column. {@code Values} tells which Java class holds the values of each.
 *
 * @param precision the digits of a decimal; 0 for other kinds
 * @param scale the fraction digits of a decimal; 0 for other kinds
 * @param fields a struct's fields, a list's {@code element}, or a map's {@code key} and {@code
 *     value}
 */
public record Type(TypeKind kind, int precision, int scale, List<Field> fields)
    implements Serializable {
  public static final int MAX_PRECISION = 38;

  public static final Type BOOLEAN = of(TypeKind.BOOLEAN);
  public static final Type INT32 = of(TypeKind.INT32);
  public static final Type INT64 = of(TypeKind.INT64);
  public static final Type UINT64 = of(TypeKind.UINT64);
  public static final Type FLOAT32 = of(TypeKind.FLOAT32);
  public static final Type FLOAT64 = of(TypeKind.FLOAT64);
  public static final Type DATE = of(TypeKind.DATE);
  public static final Type TIMESTAMP = of(TypeKind.TIMESTAMP);
  public static final Type TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
  public static final Type VARCHAR = of(TypeKind.VARCHAR);
  public static final Type BLOB = of(TypeKind.BLOB);
  public static final Type UUID = of(TypeKind.UUID);

  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d{1,2}), ?(\\d{1,2})\\)");

  public Type {
    fields = List.copyOf(fields);
    if (kind == TypeKind.DECIMAL
        && (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "DECIMAL(%s,%s) is not a type: it needs 1 to 38 digits, and a scale no greater.",
          precision, scale);
    }
    if (kind.isNested() == fields.isEmpty()
        || (kind == TypeKind.LIST && fields.size() != 1)
        || (kind == TypeKind.MAP && fields.size() != 2)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A %s cannot have %s fields.", kind.formatName(), fields.size());
    }
  }

  /** A type that takes no parameters. */
  public static Type of(TypeKind kind) {
    return new Type(kind, 0, 0, List.of());
  }

  public static Type decimal(int precision, int scale) {
    return new Type(TypeKind.DECIMAL, precision, scale, List.of());
  }

  public static Type list(Type element) {
    return new Type(TypeKind.LIST, 0, 0, List.of(new Field("element", element)));
  }

  public static Type map(Type key, Type value) {
    return new Type(TypeKind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
  }

  public static Type struct(List<Field> fields) {
    return new Type(TypeKind.STRUCT, 0, 0, fields);
  }

  /** The type that the catalog calls {@code name}; empty if the format has none by that name. */
  public static Optional<Type> fromFormatName(String name, List<Field> fields) {
    String lower = Names.fold(name);
    Matcher decimal = DECIMAL.matcher(lower);
    try {
      if (decimal.matches()) {
        return Optional.of(
            decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
      }
      String canonical = lower.equals("timestamp_us") ? "timestamp" : lower;
      return Arrays.stream(TypeKind.values())
          .filter(kind -> kind.formatName().equals(canonical))
          .findFirst()
          .map(kind -> new Type(kind, 0, 0, fields));
    } catch (LakeException malformed) {
      return Optional.empty();
    }
  }

  /** The name in the catalog, where a nested type's fields are rows of their own. */
  public String formatName() {
    return kind == TypeKind.DECIMAL
        ? "decimal(" + precision + "," + scale + ")"
        : kind.formatName();
  }

  /** The type in DuckDB's SQL. */
  public String sql() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case LIST -> fieldType(0).sql() + "[]";
      case MAP -> "MAP(" + fieldType(0).sql() + ", " + fieldType(1).sql() + ")";
      case STRUCT ->
          fields.stream()
              .map(field -> Names.quote(field.name()) + " " + field.type().sql())
              .collect(joining(", ", "STRUCT(", ")"));
      default -> kind.sqlName();
    };
  }

  public Type fieldType(int index) {
    return fields.get(index).type();
  }

  public boolean isNested() {
    return kind.isNested();
  }

  /** Whether this type, or any type inside it, is of a matching kind. */
  public boolean contains(Predicate<TypeKind> test) {
    return test.test(kind) || fields.stream().anyMatch(field -> field.type().contains(test));
  }

  /** The same nesting, with each scalar type replaced. */
  public Type mapLeaves(UnaryOperator<Type> replacement) {
    if (!isNested()) {
      return replacement.apply(this);
    }
    Function<Field, Field> replace =
        field -> new Field(field.name(), field.type().mapLeaves(replacement));
    return new Type(kind, 0, 0, fields.stream().map(replace).toList());
  }

  @Override
  public String toString() {
    return sql();
  }
}
