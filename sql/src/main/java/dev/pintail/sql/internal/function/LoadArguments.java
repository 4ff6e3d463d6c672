package dev.pintail.sql.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonPrimitive;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.load.internal.LoadOptions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and checks the named arguments of {@code load}. */
record LoadArguments(Arguments arguments, DuckConnection engine) {
  static final List<String> NAMES =
      List.of(
          "schema",
          "key",
          "evolve",
          "force",
          "replace",
          "type",
          "author",
          "message",
          "input",
          "encoding",
          "separator",
          "skip",
          "skip_footer",
          "no_header",
          "columns",
          "short_rows",
          "null",
          "decimal",
          "zero_padded",
          "date_order",
          "first_year",
          "timezone");

  private static final int MAX_SKIPPED_ROWS = 100_000;
  private static final int LAST_FIRST_YEAR = 9_900;

  LoadOptions options() {
    return new LoadOptions(
        texts("key"),
        arguments.flag("evolve", false),
        arguments.flag("force", false),
        arguments.flag("replace", false),
        types(),
        arguments.choice("input", LoadOptions.FileKind.class).orElse(null),
        arguments.text("encoding").map(LoadArguments::encoding).orElse(UTF_8),
        arguments.text("separator").map(LoadArguments::separator).orElse(null),
        number("skip", 0, Integer.MAX_VALUE),
        number("skip_footer", 0, MAX_SKIPPED_ROWS),
        !arguments.flag("no_header", false),
        texts("columns"),
        arguments.flag("short_rows", false),
        texts("null").stream().map(String::strip).collect(toSet()),
        arguments.text("decimal").map(this::decimalMark).orElse(null),
        arguments.flag("zero_padded", false),
        arguments.choice("date_order", LoadOptions.DateOrder.class).orElse(null),
        number("first_year", 1, LAST_FIRST_YEAR),
        arguments.text("timezone").map(LoadArguments::zone).orElse(null));
  }

  private List<String> texts(String name) {
    return arguments.find(name).map(argument -> argument.texts(name)).orElse(List.of());
  }

  private @Nullable Integer number(String name, int least, int most) {
    Long number = arguments.number(name).orElse(null);
    if (number != null && (number < least || number > most)) {
      throw invalid("%s must be from %s to %s.".formatted(name, least, most));
    }
    return number == null ? null : number.intValue();
  }

  private Map<String, Type> types() {
    Map<String, Type> types = new LinkedHashMap<>();
    for (String given : texts("type")) {
      int equals = given.lastIndexOf('=');
      if (equals < 1) {
        throw invalid(
            "A type is given as COLUMN=TYPE, as in zip=VARCHAR, and not as '%s'.".formatted(given));
      }
      String column = given.substring(0, equals);
      // The engine parses the name as a value, so it cannot become part of the query.
      String query =
          "SELECT from_json('null', %s)"
              .formatted(
                  DuckSql.literal(new JsonPrimitive(given.substring(equals + 1)).toString()));
      types.put(column, DuckTypes.require(engine.describe(query).get(0).getValue(), column));
    }
    return types;
  }

  private LoadOptions.DecimalMark decimalMark(String text) {
    return switch (text) {
      case "." -> LoadOptions.DecimalMark.POINT;
      case "," -> LoadOptions.DecimalMark.COMMA;
      default -> arguments.choice("decimal", LoadOptions.DecimalMark.class).orElseThrow();
    };
  }

  private static Charset encoding(String name) {
    try {
      return Charset.forName(Names.same(name, "latin-1") ? "latin1" : name);
    } catch (IllegalArgumentException unknown) {
      throw invalid(
          "There is no encoding named '%s'. Common ones are windows-1252, iso-8859-1, utf-16le and shift_jis."
              .formatted(name));
    }
  }

  private static char separator(String text) {
    if (text.equals("\\t") || Names.same(text, "tab")) {
      return '\t';
    }
    if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw invalid(
          "The separator must be tab, or one character other than a quote or a line end.");
    }
    return text.charAt(0);
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException unknown) {
      throw invalid(
          "There is no time zone named '%s'. Write UTC, or a name such as Europe/Berlin."
              .formatted(name));
    }
  }

  private static LakeException invalid(String message) {
    return new LakeException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
