package dev.pintail.load.internal.file;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.pintail.engine.Row;
import dev.pintail.load.internal.value.CellReader;
import dev.pintail.load.internal.value.Cells;
import dev.pintail.load.internal.value.ColumnNames;
import dev.pintail.load.internal.value.Json;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON objects, one after another or in one array. The engine's reader is of no use for them, as it
 * takes every fraction through a double and rounds it into an integer column.
 */
final class JsonLines extends TextFormat {
  private static final int MAX_KEYS = 10_000;
  private static final String NO_OBJECT =
      "Each row must be a JSON object, in braces. If this is CSV, give --input csv.";

  private final Map<String, Integer> indexes = new HashMap<>();

  JsonLines(InputFile file, LoadOptions options) {
    super(file, options);
  }

  @Override
  Pass open(String activity) {
    try {
      JsonParser parser = Json.PARSERS.createParser(file.text(options.encoding(), activity));
      return new Pass(new ObjectPass(parser)::next, parser);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private int indexOf(String key, long line) {
    Integer known = indexes.get(key);
    if (known != null) {
      return known;
    }
    if (Cells.isDamaged(key)) {
      throw file.problem(line, Cells.WRONG_ENCODING);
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

  private final class ObjectPass {
    private final JsonParser parser;
    private boolean started;

    /** Where the row that is being read starts; 0 between rows. */
    private long line;

    ObjectPass(JsonParser parser) {
      this.parser = parser;
    }

    @Nullable Row next() {
      try {
        line = 0;
        JsonToken token = nextValue();
        if (token == null) {
          return null;
        }
        line = parser.currentTokenLocation().getLineNr();
        if (token != JsonToken.START_OBJECT) {
          throw file.problem(line, NO_OBJECT);
        }
        return row();
      } catch (StreamConstraintsException e) {
        throw file.problem(line, "The JSON is nested more than %s deep.".formatted(Json.MAX_DEPTH));
      } catch (JsonParseException e) {
        throw malformed(e.getLocation());
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }

    /** Comments may stand between the values of the file, but not inside one. */
    private @Nullable JsonToken nextValue() throws IOException {
      allowComments(parser.getParsingContext().inRoot());
      JsonToken token = parser.nextToken();
      allowComments(false);
      boolean first = !started;
      started = true;
      if (first && token == null) {
        throw file.empty();
      }
      return token == JsonToken.END_ARRAY || (first && token == JsonToken.START_ARRAY)
          ? nextValue()
          : token;
    }

    private void allowComments(boolean allowed) {
      parser.configure(JsonParser.Feature.ALLOW_COMMENTS, allowed);
      parser.configure(JsonParser.Feature.ALLOW_YAML_COMMENTS, allowed);
    }

    private Row row() throws IOException {
      JsonStreamContext row = parser.getParsingContext();
      List<@Nullable Object> cells = new ArrayList<>(columns.size());
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        int index = indexOf(key, line);
        while (cells.size() <= index) {
          cells.add(null);
        }
        parser.nextToken();
        try {
          if (cells.set(index, Json.read(parser)) != null) {
            throw CellReader.invalid("The key is given twice.");
          }
        } catch (LakeException e) {
          throw e.code() == ErrorCode.INVALID_VALUE
              ? file.problem(line, pathTo(parser.getParsingContext(), row), e.getMessage())
              : e;
        }
      }
      return new Row(line, cells);
    }

    private LakeException malformed(JsonLocation at) {
      // The parser lets go of its source at the end.
      String problem =
          parser.getParsingContext().inRoot()
              ? NO_OBJECT
              : parser.getInputSource() == null
                  ? "The file ends in the middle of the JSON."
                  : "This is not valid JSON, at line %s, character %s."
                      .formatted(at.getLineNr(), at.getColumnNr());
      return file.problem(line > 0 ? line : at.getLineNr(), problem);
    }
  }

  /** Such as {@code items[2].name}. */
  private static String pathTo(JsonStreamContext place, JsonStreamContext row) {
    return place.equals(row)
        ? place.getCurrentName()
        : pathTo(place.getParent(), row)
            + (place.inArray()
                ? "[" + place.getCurrentIndex() + "]"
                : "." + place.getCurrentName());
  }
}
