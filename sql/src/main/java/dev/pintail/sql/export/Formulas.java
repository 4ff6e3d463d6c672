package dev.pintail.sql.export;

import dev.pintail.model.DuckSql;
import java.util.regex.Pattern;

/**
 * Keeps text in a CSV file from being run by a spreadsheet, which takes what follows ' for text.
 */
public final class Formulas {
  // Both mean the same to Java and to the engine.
  private static final String START = "^(?:[\\t\\r]|[ \\t-\\r]*[-+=@＝＋－＠])";
  private static final String NUMBER = "[-+][0-9]+(?:\\.[0-9]+)?(?:[eE][-+]?[0-9]+)?";

  private static final Pattern START_PATTERN = Pattern.compile(START);
  private static final Pattern NUMBER_PATTERN = Pattern.compile(NUMBER);

  private Formulas() {}

  public static String defuse(String text) {
    return START_PATTERN.matcher(text).lookingAt() && !NUMBER_PATTERN.matcher(text).matches()
        ? "'" + text
        : text;
  }

  /** The same in SQL, for a column of text. */
  static String defuseSql(String column) {
    return "CASE WHEN regexp_matches(%s, %s) AND NOT regexp_full_match(%s, %s) THEN '''' || %s ELSE %s END"
        .formatted(column, DuckSql.literal(START), column, DuckSql.literal(NUMBER), column, column);
  }
}
