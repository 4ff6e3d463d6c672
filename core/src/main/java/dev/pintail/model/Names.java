package dev.pintail.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How names are compared and quoted. They keep their case, and ASCII case does not tell them apart.
 */
public final class Names {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** The keywords that DuckDB does not take as the name of a column. */
  private static final Set<String> RESERVED =
      Set.of(
          """
          all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by
          case cast check collate collation column concurrently constraint create cross default
          deferrable desc describe distinct do else end except false fetch for foreign freeze from full
          glob grant group having ilike in initially inner intersect into is isnull join lambda lateral
          leading left like limit natural not notnull null offset on only or order outer overlaps pivot
          pivot_longer pivot_wider placing positional primary qualify references returning right select
          semi show similar some summarize symmetric table tablesample then to trailing true union
          unique unpack unpivot using variadic verbose when where window with\
          """
              .split("\\s+"));

  private Names() {}

  /** The form in which equal names are identical. Like DuckDB, it folds ASCII letters only. */
  public static String fold(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] >= 'A' && letters[i] <= 'Z') {
        letters[i] = (char) (letters[i] - 'A' + 'a');
      }
    }
    return new String(letters);
  }

  public static boolean same(String left, String right) {
    return left.length() == right.length()
        && (left.equals(right) || fold(left).equals(fold(right)));
  }

  /** The name in double quotes, as SQL and {@code changes_made} spell it. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /**
   * The name as SQL would usually spell it: in quotes only if it is not a plain word, or is a
   * reserved one.
   */
  public static String quoteIfNeeded(String name) {
    return PLAIN.matcher(name).matches() && !RESERVED.contains(fold(name)) ? name : quote(name);
  }

  /** Splits {@code "a"."b"} or {@code "a","b"} into its names. */
  public static List<String> unquoteAll(String text, char separator) {
    List<String> names = new ArrayList<>();
    StringBuilder name = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' && quoted && text.startsWith("\"", i + 1)) {
        name.append(text.charAt(++i));
      } else if (c == '"') {
        quoted = !quoted;
      } else if (c == separator && !quoted) {
        names.add(name.toString());
        name.setLength(0);
      } else {
        name.append(c);
      }
    }
    if (quoted) {
      throw ErrorCode.CORRUPT.error("A quote is not closed in the list of names " + text);
    }
    if (!text.isEmpty()) {
      names.add(name.toString());
    }
    return names;
  }
}
