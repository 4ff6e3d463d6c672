package dev.pintail.load.internal.value;

import static java.util.stream.Collectors.toSet;

import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What every value of one column of one file has shown. A value is a String, or one of {@link
 * Json}'s.
 */
public final class ColumnSurvey {
  /** An object with more keys is a dictionary, and not a record. */
  static final int MAX_FIELDS = 200;

  /** After so many texts a column is text, or its load will fail at one of them. */
  private static final int ENOUGH_TEXTS = 200;

  private static final Pattern AMOUNT =
      Pattern.compile("-?\\p{Sc}[-\\h\\d.,]+|[-\\h\\d.,]+[\\p{Sc}%]");

  /** What a value can be. */
  enum Kind {
    BOOLEAN,
    NUMBER,
    DATE,
    TIME,
    TEXT,
    ARRAY,
    OBJECT
  }

  final NumberSurvey numbers;
  final DateSurvey dates;
  final Map<String, ColumnSurvey> fields = new LinkedHashMap<>();
  @Nullable ColumnSurvey element;

  /** Whether quoted text looked like something else, which in a new column it must not become. */
  boolean quoted;

  /** Whether an object has keys that cannot be the fields of a struct. */
  boolean irregular;

  final LoadOptions options;
  private final long[] counts = new long[Kind.values().length];
  private String firstText = "";
  private long firstTextLine;
  private boolean hasNull;
  private boolean plain = true;

  public ColumnSurvey(LoadOptions options) {
    this.options = options;
    this.numbers = new NumberSurvey(options);
    this.dates = new DateSurvey(options);
  }

  public void add(@Nullable Object value, long line) {
    if (value instanceof String text) {
      addText(text, line);
    } else if (value instanceof Json.Scalar scalar) {
      addScalar(scalar, line);
    } else if (value instanceof List<?> array) {
      count(Kind.ARRAY);
      ColumnSurvey elements = element == null ? new ColumnSurvey(options) : element;
      element = elements;
      array.forEach(item -> elements.add(item, line));
    } else if (value instanceof Map<?, ?> object) {
      addObject(object, line);
    } else {
      hasNull = true;
    }
  }

  @SuppressWarnings("EnumOrdinal") // A map would box a count for every cell.
  long countOf(Kind kind) {
    return counts[kind.ordinal()];
  }

  public Readings<LoadOptions.DecimalMark> marks() {
    return numbers.marks;
  }

  public Readings<LoadOptions.DateOrder> orders() {
    return dates.orders;
  }

  public void markAsText() {
    quoted = true;
  }

  Set<Kind> kinds() {
    return Arrays.stream(Kind.values()).filter(kind -> countOf(kind) > 0).collect(toSet());
  }

  /** The cell that makes text of what a person would take for numbers or dates. */
  public Optional<String> spoiler() {
    boolean surprising =
        countOf(Kind.TEXT) <= countOf(Kind.NUMBER) + countOf(Kind.DATE)
            || AMOUNT.matcher(firstText).matches();
    return firstText.isEmpty() || !surprising
        ? Optional.empty()
        : Optional.of("line %s has %s".formatted(firstTextLine, Cells.show(firstText)));
  }

  /** Whether the engine's own cast of every text gives just what {@link CellReader} would. */
  public boolean plainlyFits(Type type, boolean required) {
    if (required && hasNull) {
      return false;
    }
    if (type.kind() == TypeKind.VARCHAR) {
      return true;
    }
    Set<Kind> kinds = kinds();
    return plain
        && ((kinds.isEmpty() && !type.isNested())
            || (kinds.equals(Set.of(Kind.BOOLEAN)) && type.kind() == TypeKind.BOOLEAN)
            || (kinds.equals(Set.of(Kind.NUMBER)) && numbers.plainlyFits(type))
            || (kinds.equals(Set.of(Kind.DATE)) && dates.plainlyFits(type)));
  }

  private void addScalar(Json.Scalar value, long line) {
    switch (value.kind()) {
      case VALUE_NULL -> hasNull = true;
      case VALUE_TRUE, VALUE_FALSE -> count(Kind.BOOLEAN);
      case VALUE_STRING -> {
        long datesBefore = countOf(Kind.DATE);
        addText(value.text(), line);
        quoted |= countOf(Kind.DATE) == datesBefore && !options.isNull(value.text());
      }
      default -> {
        BigDecimal number = Numerals.read(value.text(), LoadOptions.DecimalMark.POINT);
        if (number != null) {
          numbers.add(number);
        }
        count(number == null ? Kind.TEXT : Kind.NUMBER);
      }
    }
  }

  private void addObject(Map<?, ?> object, long line) {
    count(Kind.OBJECT);
    for (Map.Entry<?, ?> entry : object.entrySet()) {
      String key = (String) entry.getKey();
      if (!irregular && !fields.containsKey(key)) {
        irregular =
            key.isEmpty()
                || fields.size() >= MAX_FIELDS
                || fields.keySet().stream().anyMatch(other -> Names.same(other, key));
      }
      if (irregular) {
        return;
      }
      fields.computeIfAbsent(key, unused -> new ColumnSurvey(options)).add(entry.getValue(), line);
    }
  }

  private void addText(String raw, long line) {
    if (options.isNull(raw)) {
      hasNull = true;
      return;
    }
    if (countOf(Kind.TEXT) > ENOUGH_TEXTS) {
      count(Kind.TEXT);
      return;
    }
    String text = Cells.trim(raw);
    plain &= text.length() == raw.length();
    if (Numerals.isPlain(text)) {
      numbers.add(text, line);
      count(Kind.NUMBER);
    } else if (dates.add(text, line)) {
      count(Kind.DATE);
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      count(Kind.BOOLEAN);
    } else {
      plain = false;
      addUnusual(text, line);
    }
  }

  private void addUnusual(String text, long line) {
    if (text.isEmpty() || Cells.isPlaceholder(text)) {
      return;
    }
    if (numbers.add(text, line)) {
      count(Kind.NUMBER);
    } else if (text.length() > "12:30".length() && Moment.readTime(text) != null) {
      // Without seconds or AM, it could as well be a score or a duration.
      count(Kind.TIME);
    } else {
      if (firstText.isEmpty()) {
        firstText = text;
        firstTextLine = line;
      }
      count(Kind.TEXT);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  private void count(Kind kind) {
    counts[kind.ordinal()]++;
  }
}
