package dev.pintail.bridge.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Optional;

/** Reads the partition values in a Delta log, as each of its writers spells them. */
final class PartitionText {
  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\u00");

  /** The name of a NULL's directory, which some writers have put in the log too. */
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  private PartitionText() {}

  /** The lake's text form of the value; empty for NULL. */
  static Optional<String> toLake(Type type, String text) {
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
