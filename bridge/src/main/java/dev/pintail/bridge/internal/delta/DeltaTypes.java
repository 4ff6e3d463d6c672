package dev.pintail.bridge.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scalar types of Delta, and their values, as a log spells them. */
final class DeltaTypes {
  private static final Map<TypeKind, String> NAMES =
      Map.ofEntries(
          Map.entry(TypeKind.BOOLEAN, "boolean"),
          Map.entry(TypeKind.INT8, "byte"),
          Map.entry(TypeKind.INT16, "short"),
          Map.entry(TypeKind.INT32, "integer"),
          Map.entry(TypeKind.INT64, "long"),
          Map.entry(TypeKind.FLOAT32, "float"),
          Map.entry(TypeKind.FLOAT64, "double"),
          Map.entry(TypeKind.DATE, "date"),
          Map.entry(TypeKind.TIMESTAMP, "timestamp_ntz"),
          Map.entry(TypeKind.TIMESTAMPTZ, "timestamp"),
          Map.entry(TypeKind.VARCHAR, "string"),
          Map.entry(TypeKind.BLOB, "binary"));

  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\u00");

  /** The name of a NULL's directory, which some writers have put in the log too. */
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  private DeltaTypes() {}

  static String nameOf(Type type) {
    return type.kind() == TypeKind.DECIMAL
        ? type.formatName()
        : requireNonNull(NAMES.get(type.kind()));
  }

  static Optional<Type> parse(String name) {
    if (name.startsWith("decimal(")) {
      return Type.fromFormatName(name, List.of());
    }
    return NAMES.entrySet().stream()
        .filter(entry -> entry.getValue().equals(name))
        .findAny()
        .map(entry -> Type.of(entry.getKey()));
  }

  /** The lake's text form of a partition value, however its writer spells it; empty for NULL. */
  static Optional<String> partitionValue(Type type, String text) {
    boolean isFreeText = type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.BLOB;
    // Delta takes an empty value for NULL, whatever the type.
    if (text.isEmpty() || (!isFreeText && text.equals(HIVE_NULL))) {
      return Optional.empty();
    }
    Object value =
        switch (type.kind()) {
          case BLOB -> bytes(text);
          case DECIMAL -> Values.coerce(type, new BigDecimal(text));
          // Java puts a plus before a year of five digits.
          case DATE, TIMESTAMP, TIMESTAMPTZ ->
              ValueText.parse(type, text.startsWith("+") ? text.substring(1) : text);
          default -> ValueText.parse(type, text);
        };
    return Optional.of(ValueText.format(type, value));
  }

  /** delta-rs writes an escape for every byte. Spark and Delta Kernel take bytes for UTF-8. */
  private static byte[] bytes(String text) {
    try {
      return ESCAPES.parseHex(text);
    } catch (IllegalArgumentException notEscaped) {
      return text.getBytes(UTF_8);
    }
  }
}
