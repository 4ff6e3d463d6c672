package dev.pintail.load.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import dev.pintail.engine.Row;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects, one after another or in one array. The engine's reader is of no use for them, as it
 * takes every fraction through a double and rounds it into an integer column.
 */
final class JsonLines implements TextFormat {
  private static final int MAX_KEYS = 10_000;
  private static final Pattern POSITION = Pattern.compile(" at line (\\d+) column (\\d+)");

  private final InputFile file;
  private final Charset encoding;
  private final List<String> columns = new ArrayList<>();
  private final Map<String, Integer> indexes = new HashMap<>();

  JsonLines(InputFile file, Charset encoding) {
    this.file = file;
    this.encoding = encoding;
  }

  @Override
  public Pass open(String activity) {
    try {
      return new ObjectPass(new JsonReader(file.text(encoding, activity)));
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  @Override
  public List<String> columns() {
    return columns;
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public Optional<String> engineQuery(List<Type> types) {
    return Optional.empty();
  }

  @Override
  public boolean isUsual(LoadOptions.DecimalMark mark) {
    return mark == LoadOptions.DecimalMark.POINT;
  }

  private Row row(JsonObject object, long line) {
    List<@Nullable Object> cells = new ArrayList<>(columns.size());
    for (Map.Entry<String, JsonElement> entry : object.entrySet()) {
      int index = indexOf(entry.getKey(), line);
      while (cells.size() <= index) {
        cells.add(null);
      }
      if (cells.set(index, entry.getValue()) != null) {
        throw file.problem(line, entry.getKey(), "The key is given twice.");
      }
    }
    return new Row(line, cells);
  }

  private int indexOf(String key, long line) {
    Integer known = indexes.get(key);
    if (known != null) {
      return known;
    }
    String name = ColumnNames.tidy(key);
    if (name.isEmpty() || indexes.size() >= 2 * MAX_KEYS || columns.size() >= MAX_KEYS) {
      throw file.problem(
          line,
          name.isEmpty()
              ? "A key is empty, so its column has no name."
              : "The file has more keys than the %s columns that a table can have."
                  .formatted(MAX_KEYS));
    }
    int index = indexes.computeIfAbsent(Names.fold(name), unused -> columns.size());
    if (index == columns.size()) {
      columns.add(name);
    }
    indexes.put(key, index);
    return index;
  }

  private final class ObjectPass implements Pass {
    private final JsonReader reader;
    private boolean started;
    private boolean inArray;

    ObjectPass(JsonReader reader) {
      this.reader = reader;
    }

    @Override
    public @Nullable Row next() {
      long line = 0;
      try {
        JsonToken token = nextValue();
        if (token == JsonToken.END_DOCUMENT) {
          return null;
        }
        line = line();
        if (token != JsonToken.BEGIN_OBJECT) {
          throw file.problem(
              line, "Each row must be a JSON object, in braces. If this is CSV, give --input csv.");
        }
        return row(readObject(line), line);
      } catch (MalformedJsonException | EOFException e) {
        if (!started && e instanceof EOFException) {
          throw file.empty();
        }
        throw file.problem(
            line > 0 ? line : line(),
            e instanceof EOFException
                ? "The file ends in the middle of the JSON."
                : "This is not valid JSON, at line %s, character %s."
                    .formatted(line(), position().group(2)));
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }

    @Override
    public void close() {
      try {
        reader.close();
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }

    private JsonObject readObject(long line) throws IOException {
      try {
        return JsonTrees.read(reader).getAsJsonObject();
      } catch (MalformedJsonException e) {
        if (String.valueOf(e.getMessage()).startsWith("Unpaired surrogate")) {
          throw file.problem(line, path(), InputFile.WRONG_ENCODING);
        }
        throw e;
      } catch (LakeException e) {
        throw e.code() == ErrorCode.INVALID_VALUE ? file.problem(line, path(), e.getMessage()) : e;
      }
    }

    /** Only a lenient reader goes on after its first value. */
    private JsonToken nextValue() throws IOException {
      if (inArray && !reader.hasNext()) {
        reader.endArray();
        inArray = false;
      }
      reader.setStrictness(inArray ? Strictness.STRICT : Strictness.LENIENT);
      JsonToken token = reader.peek();
      reader.setStrictness(Strictness.STRICT);
      boolean wholeFile = !started && token == JsonToken.BEGIN_ARRAY;
      started = true;
      if (wholeFile) {
        reader.beginArray();
        inArray = true;
        return nextValue();
      }
      return token;
    }

    private String path() {
      return reader.getPath().replaceFirst("^\\$(\\[\\d+])?\\.?", "");
    }

    private long line() {
      return Long.parseLong(position().group(1));
    }

    /** Gson tells it only in this text. */
    private Matcher position() {
      Matcher position = POSITION.matcher(reader.toString());
      if (!position.find()) {
        throw new IllegalStateException("No position in " + reader);
      }
      return position;
    }
  }
}
