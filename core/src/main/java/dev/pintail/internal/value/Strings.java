package dev.pintail.internal.value;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.Locale;

/** Checks that a string is fit to be stored as text or as JSON. */
final class Strings {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private Strings() {}

  /** Encoding an unpaired surrogate as UTF-8 would silently turn it into a question mark. */
  static String requireUnicode(String text) {
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new Misfit(
            String.format(Locale.ROOT, "it has the unpaired surrogate U+%04X", codePoint));
      }
      i += Character.charCount(codePoint);
    }
    return text;
  }

  static String requireJson(String text) {
    // Gson passes over this mark, but DuckDB does not.
    if (text.startsWith(BYTE_ORDER_MARK)) {
      throw new Misfit("it starts with a byte order mark");
    }
    try (JsonReader reader = new JsonReader(new StringReader(text))) {
      reader.setStrictness(Strictness.STRICT);
      reader.setNestingLimit(Integer.MAX_VALUE);
      while (reader.peek() != JsonToken.END_DOCUMENT) {
        readToken(reader);
      }
    } catch (IOException malformed) {
      throw new Misfit("it is not well-formed JSON");
    }
    return text;
  }

  /** Skipping a whole value instead would leave the strings in it unchecked. */
  private static void readToken(JsonReader reader) throws IOException {
    switch (reader.peek()) {
      case BEGIN_ARRAY -> reader.beginArray();
      case END_ARRAY -> reader.endArray();
      case BEGIN_OBJECT -> reader.beginObject();
      case END_OBJECT -> reader.endObject();
      case NAME -> requireUnicode(reader.nextName());
      case STRING -> requireUnicode(reader.nextString());
      default -> reader.skipValue();
    }
  }
}
