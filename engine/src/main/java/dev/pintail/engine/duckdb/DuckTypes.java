package dev.pintail.engine.duckdb;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Reads the names that DuckDB prints for its types. */
public final class DuckTypes {
  private static final int MAX_DEPTH = 200;

  private final String text;
  private int position;

  private DuckTypes(String text) {
    this.text = text;
  }

  /**
   * Empty if a lake has no such type. The type of a bare NULL becomes INTEGER, as in DuckDB's own
   * tables.
   */
  public static Optional<Type> parse(String name) {
    DuckTypes parser = new DuckTypes(name);
    try {
      Type type = parser.type(0);
      return parser.position == name.length() ? Optional.of(type) : Optional.empty();
    } catch (LakeException noSuchType) {
      return Optional.empty();
    }
  }

  public static Type require(String name, String column) {
    return parse(name)
        .orElseThrow(
            () ->
                new LakeException(
                    ErrorCode.UNSUPPORTED,
                    "The type %s of column \"%s\" is not supported: a lake has no enums, unions, bit strings, fixed-size arrays or unnamed structs. Cast it to another type."
                        .formatted(
                            name.length() > 200 ? name.substring(0, 200) + "..." : name, column)));
  }

  private Type type(int depth) {
    Type type;
    if (depth > MAX_DEPTH) {
      throw unexpected();
    } else if (skip("STRUCT(")) {
      List<Field> fields = new ArrayList<>();
      do {
        fields.add(new Field(fieldName(), type(depth + 1)));
      } while (skip(", "));
      type = closing(Type.struct(fields));
    } else if (skip("MAP(")) {
      Type key = type(depth + 1);
      expect(", ");
      type = closing(Type.map(key, type(depth + 1)));
    } else if (text.startsWith("DECIMAL(", position)) {
      type =
          Type.fromFormatName(take(text.indexOf(')', position) + 1), List.of())
              .orElseThrow(this::unexpected);
    } else {
      TypeKind kind =
          Arrays.stream(TypeKind.values())
              .filter(candidate -> text.startsWith(candidate.sqlName(), position))
              .max(Comparator.comparingInt(candidate -> candidate.sqlName().length()))
              .orElseThrow(this::unexpected);
      position += kind.sqlName().length();
      type = kind == TypeKind.NULL ? Type.INT32 : Type.of(kind);
    }
    for (int lists = 0; skip("[]"); lists++) {
      if (depth + lists > MAX_DEPTH) {
        throw unexpected();
      }
      type = Type.list(type);
    }
    return type;
  }

  private String fieldName() {
    int end = position;
    boolean quoted = false;
    while (end < text.length() && (quoted || text.charAt(end) != ' ')) {
      quoted ^= text.charAt(end++) == '"';
    }
    List<String> names = Names.unquoteAll(take(end), ' ');
    expect(" ");
    if (names.size() != 1) {
      throw unexpected();
    }
    return names.get(0);
  }

  private Type closing(Type type) {
    expect(")");
    return type;
  }

  private String take(int end) {
    if (end < position) {
      throw unexpected();
    }
    String taken = text.substring(position, end);
    position = end;
    return taken;
  }

  private boolean skip(String token) {
    boolean found = text.startsWith(token, position);
    position += found ? token.length() : 0;
    return found;
  }

  private void expect(String token) {
    if (!skip(token)) {
      throw unexpected();
    }
  }

  private LakeException unexpected() {
    return new LakeException(ErrorCode.UNSUPPORTED, "Not a lake type: " + text);
  }
}
