package dev.pintail.internal.value;

import dev.pintail.model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads lists, maps and structs in their normal form. It descends only where the type does, so no
 * text can drive it deeper than that.
 */
public final class NestedParser {
  /** Characters that end a bare leaf, or have no place in one. */
  private static final String STRUCTURE = ",='\"[]{}";

  private final TextCursor cursor;

  NestedParser(TextCursor cursor) {
    this.cursor = cursor;
  }

  public static Object parse(Type type, String text) {
    TextCursor cursor = new TextCursor(text);
    return requireWhole(new NestedParser(cursor).readValue(type), cursor);
  }

  /** The value, provided that it is not NULL and nothing follows it. */
  static Object requireWhole(@Nullable Object value, TextCursor cursor) {
    cursor.skipSpaces();
    cursor.expectEnd();
    if (value == null) {
      throw new Misfit("NULL has no text form");
    }
    return value;
  }

  @Nullable Object readValue(Type type) {
    cursor.skipSpaces();
    if (type.isNested() && cursor.accept("NULL")) {
      return null;
    }
    return switch (type.kind()) {
      case LIST -> readList(type);
      case MAP -> readMap(type);
      case STRUCT -> readStruct(type);
      default -> readLeaf(type);
    };
  }

  /** Reads items that commas separate and brackets enclose. */
  void readItems(char open, char close, Runnable readItem) {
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

  private Map<String, @Nullable Object> readStruct(Type type) {
    StructBuilder struct = new StructBuilder(type);
    readItems(
        '{',
        '}',
        () -> {
          String name = cursor.peek() == '\'' ? readQuoted() : cursor.takeUntil(":");
          cursor.skipSpaces();
          cursor.expect(':');
          struct.put(name, this::readValue);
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

  static Object parseLeaf(Type type, String text) {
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
}
