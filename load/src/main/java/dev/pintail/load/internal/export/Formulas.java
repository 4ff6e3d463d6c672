package dev.pintail.load.internal.export;

import dev.pintail.model.value.DuckSql;
import java.util.regex.Pattern;

/**
 * Keeps text in a CSV file from being run by a spreadsheet, which takes what follows ' for text.
 * Text that looks guarded already gets one more apostrophe, so that guarding can be undone.
 */
public final class Formulas {
  // Both mean the same to Java and to the engine.
  private static final String START = "^'*(?:[\\t\\r]|[ \\t-\\r]*[-+=@＝＋－＠])";

  /** Text with a sign that is no formula. None of it can name a function, a cell or a program. */
  private static final String INERT =
      String.join(
          "|",
          "'* *[-+](?:[-+]*",
          // A number, or a length of time.
          "[0-9.,]+(?:[eE][-+]?[0-9]+)?%?",
          "[0-9]+:[0-9]{2}:[0-9]{2}(?:\\.[0-9]+)?",
          // Two operands with no operator between them: a telephone number, or a quantity.
          "[0-9 ()./-]{0,30}[0-9)] [0-9(][0-9 ()./-]*",
          "[0-9][0-9., ]{0,30} [A-Za-z°€£][A-Za-z0-9°€£ .,:-]*)");

  private static final Pattern START_PATTERN = Pattern.compile(START);
  private static final Pattern INERT_PATTERN = Pattern.compile(INERT);

  private Formulas() {}

  public static boolean needsGuard(String text) {
    return START_PATTERN.matcher(text).lookingAt() && !INERT_PATTERN.matcher(text).matches();
  }

  public static String guard(String text) {
    return needsGuard(text) ? "'" + text : text;
  }

  /** Whether {@link #guard} could have put its first character there. */
  public static boolean looksGuarded(String text) {
    return text.startsWith("'") && needsGuard(text);
  }

  public static String unguard(String text) {
    return looksGuarded(text) ? text.substring(1) : text;
  }

  /** {@link #needsGuard} in SQL, for a column of text. */
  static String needsGuardSql(String column) {
    return "(regexp_matches(%s, %s) AND NOT regexp_full_match(%s, %s))"
        .formatted(column, DuckSql.literal(START), column, DuckSql.literal(INERT));
  }
}
