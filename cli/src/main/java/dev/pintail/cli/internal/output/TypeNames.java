package dev.pintail.cli.internal.output;

import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Reads the names that the engine gives to the types of a result. */
final class TypeNames {
  private static final Pattern NUMBER =
      Pattern.compile(
          "U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|FLOAT|DOUBLE|DECIMAL(\\(\\d+,"
              + " ?\\d+\\))?");

  private TypeNames() {}

  static boolean isNumber(String name) {
    return NUMBER.matcher(name).matches();
  }

  /**
   * The nesting of a type, with each scalar reduced to FLOAT64 (any number), BOOLEAN or VARCHAR.
   * Empty if the printed values of the type cannot be taken apart again.
   */
  static Optional<Type> outline(String name) {
    return outline(Tokens.of(name));
  }

  private static Optional<Type> outline(List<Token> tokens) {
    if (tokens.get(tokens.size() - 1).getText().equals("]")) {
      int sizeTokens = tokens.get(tokens.size() - 2).getText().equals("[") ? 2 : 3;
      return outline(tokens.subList(0, tokens.size() - sizeTokens)).map(Type::list);
    }
    String word = tokens.get(0).getText();
    return switch (word) {
      case "STRUCT" -> fields(tokens, true).map(Type::struct);
      case "MAP" ->
          fields(tokens, false).map(sides -> Type.map(sides.get(0).type(), sides.get(1).type()));
      case "JSON", "VARIANT", "UNION", "TUPLE" -> Optional.empty();
      case "BOOLEAN" -> Optional.of(Type.BOOLEAN);
      default -> Optional.of(isNumber(word) ? Type.FLOAT64 : Type.VARCHAR);
    };
  }

  /** The types between the brackets that follow the first token. */
  private static Optional<List<Field>> fields(List<Token> tokens, boolean named) {
    List<Field> fields = new ArrayList<>();
    int start = 2;
    int depth = 0;
    for (int end = start; end < tokens.size(); end++) {
      depth += Tokens.nesting(tokens.get(end));
      if (depth < 0 || (depth == 0 && tokens.get(end).getText().equals(","))) {
        int typeStart = named ? start + 1 : start;
        Optional<Type> type =
            typeStart < end ? outline(tokens.subList(typeStart, end)) : Optional.empty();
        if (type.isEmpty()) {
          return Optional.empty();
        }
        fields.add(new Field(Tokens.value(tokens.get(start)), type.get()));
        start = end + 1;
      }
    }
    return fields.isEmpty() ? Optional.empty() : Optional.of(fields);
  }
}
