package dev.pintail.internal.value;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text of lists, maps and structs. It descends only where the type does, so no text can
 * drive it deeper than that.
 */
public final class NestedParser {
  /** Characters that end a bare leaf, or have no place in one. */
  private static final String STRUCTURE = ",='\"[]{}";

  private final TextCursor cursor;

  private NestedParser(String text) {
    this.cursor = new TextCursor(text);
  }

  public static Object parse(Type type, String text) {
    NestedParser parser = new NestedParser(text);
    return parser.requireWhole(parser.readValue(type));
  }

  /**
   * Reads a struct written as an SQL literal. Structs directly inside it are literals too; lists
   * and maps, with everything in them, are in the normal form.
   */
  public static Object parseLiteral(Type struct, String text) {
    NestedParser parser = new NestedParser(text);
    return parser.requireWhole(parser.readLiteral(struct));
  }

  /** The value, provided that it is not NULL and nothing follows it. */
  private Object requireWhole(@Nullable Object value) {
    cursor.skipSpaces();
    cursor.expectEnd();
    if (value == null) {
      throw new Misfit("NULL has no text form");
    }
    return value;
  }

  private @Nullable Object readValue(Type type) {
    cursor.skipSpaces();
    if (type.isNested() && cursor.accept("NULL")) {
      return null;
    }
    return switch (type.kind()) {
      case LIST -> readList(type);
      case MAP -> readMap(type);
      case STRUCT -> readStruct(type, false);
      default -> readLeaf(type);
    };
  }

  /** Reads items that commas separate and brackets enclose. */
  private void readItems(char open, char close, Runnable readItem) {
    cursor.expect(open);
    cursor.skipSpaces();
    if (cursor.accept(close)) {
      return;
    }
    do {
      cursor.skipSpaces();
      readItem.run();
      cursor.skipSpaces();
    } while (cursor.accept(','));
    cursor.expect(close);
  }

  private List<@Nullable Object> readList(Type type) {
    List<@Nullable Object> elements = new ArrayList<>();
    readItems('[', ']', () -> elements.add(readValue(type.fieldType(0))));
    return elements;
  }

  private Map<Object, @Nullable Object> readMap(Type type) {
    MapBuilder map = new MapBuilder(type);
    readItems(
        '{',
        '}',
        () -> {
          Object key = readValue(type.fieldType(0));
          cursor.skipSpaces();
          cursor.expect('=');
          map.put(key, readValue(type.fieldType(1)));
        });
    return map.build();
  }

  private Map<String, @Nullable Object> readStruct(Type type, boolean literal) {
    StructBuilder struct = new StructBuilder(type);
    readItems(
        '{',
        '}',
        () -> {
          String name =
              literal ? readString() : cursor.peek() == '\'' ? readQuoted() : cursor.takeUntil(":");
          cursor.skipSpaces();
          cursor.expect(':');
          struct.put(name, literal ? this::readLiteral : this::readValue);
        });
    return struct.build();
  }

  private @Nullable Object readLeaf(Type type) {
    if (cursor.peek() == '\'') {
      return parseLeaf(type, readQuoted());
    }
    String bare = cursor.takeUntil(STRUCTURE);
    if (bare.isEmpty()) {
      throw cursor.expected("a value");
    }
    return bare.equalsIgnoreCase("NULL") ? null : parseLeaf(type, bare);
  }

  private static Object parseLeaf(Type type, String text) {
    try {
      return ScalarText.parse(type, text);
    } catch (Misfit misfit) {
      throw misfit.within(Misfit.show(text));
    }
  }

  private String readQuoted() {
    cursor.expect('\'');
    StringBuilder text = new StringBuilder();
    for (char c = cursor.next(); c != '\''; c = cursor.next()) {
      text.append(c == '\\' ? cursor.next() : c);
    }
    return text.toString();
  }

  private @Nullable Object readLiteral(Type type) {
    cursor.skipSpaces();
    if (type.kind() == TypeKind.STRUCT && cursor.peek() == '{') {
      return readStruct(type, true);
    }
    String text = type.isNested() ? null : acceptLeaf();
    return text == null ? readValue(type) : parseLeaf(type, text);
  }

  /** The text of a string, a cast or a concatenation; null if none of these comes next. */
  private @Nullable String acceptLeaf() {
    if (cursor.peek() == '\'') {
      return readString();
    }
    if (cursor.accept("CONCAT(")) {
      return readConcatenation();
    }
    if (!cursor.accept("CAST(")) {
      return null;
    }
    String text = readString();
    cursor.expect(" AS ");
    // The name may be that of the catalog's column type, so it tells nothing.
    cursor.takeUntil("()");
    if (cursor.accept('(')) {
      cursor.takeUntil(")");
      cursor.expect(')');
    }
    cursor.expect(')');
    return text;
  }

  private String readConcatenation() {
    StringBuilder text = new StringBuilder();
    do {
      cursor.skipSpaces();
      text.append(cursor.accept("chr(0)") ? "\0" : readString());
    } while (cursor.accept(','));
    cursor.expect(')');
    return text.toString();
  }

  private String readString() {
    cursor.expect('\'');
    StringBuilder text = new StringBuilder();
    for (char c = cursor.next(); c != '\'' || cursor.accept('\''); c = cursor.next()) {
      text.append(c);
    }
    return text.toString();
  }
}
