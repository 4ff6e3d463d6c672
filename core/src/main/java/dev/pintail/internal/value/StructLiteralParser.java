package dev.pintail.internal.value;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a struct written as an SQL literal. Structs directly inside it are literals too; lists and
 * maps, with everything in them, are in the normal form.
 */
public final class StructLiteralParser {
  private final TextCursor cursor;
  private final NestedParser normalForm;

  private StructLiteralParser(TextCursor cursor) {
    this.cursor = cursor;
    this.normalForm = new NestedParser(cursor);
  }

  public static Object parse(Type struct, String text) {
    TextCursor cursor = new TextCursor(text);
    return NestedParser.requireWhole(new StructLiteralParser(cursor).readValue(struct), cursor);
  }

  private @Nullable Object readValue(Type type) {
    cursor.skipSpaces();
    if (type.kind() == TypeKind.STRUCT && cursor.peek() == '{') {
      return readStruct(type);
    }
    String text = type.isNested() ? null : acceptLeaf();
    return text == null ? normalForm.readValue(type) : NestedParser.parseLeaf(type, text);
  }

  private Map<String, @Nullable Object> readStruct(Type type) {
    StructBuilder struct = new StructBuilder(type);
    normalForm.readItems(
        '{',
        '}',
        () -> {
          String name = readString();
          cursor.skipSpaces();
          cursor.expect(':');
          struct.put(name, this::readValue);
        });
    return struct.build();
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
