package dev.pintail.model;

import java.util.ArrayList;
import java.util.List;

/**
 * How names are compared and quoted. They keep their case, and ASCII case does not tell them apart.
 */
public final class Names {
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
      throw new LakeException(
          ErrorCode.CORRUPT, "A quote is not closed in the list of names " + text);
    }
    if (!text.isEmpty()) {
      names.add(name.toString());
    }
    return names;
  }
}
