package dev.pintail.load.internal.value;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Names;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** How the name of a file's column finds that of a table's. */
public final class ColumnNames {
  private static final Pattern GAPS = Pattern.compile("[\\h\\v_-]+");

  private ColumnNames() {}

  /** The name without the spaces around it. */
  public static String tidy(String name) {
    return Normalizer.normalize(Cells.trim(name), Normalizer.Form.NFC);
  }

  /**
   * The one that SQL would find or else, as {@code Order Date} finds {@code order_date}, the only
   * one with the same words.
   */
  public static Optional<String> find(Collection<String> names, String wanted) {
    for (String name : names) {
      if (Names.same(name, wanted)) {
        return Optional.of(name);
      }
    }
    String words = words(wanted);
    List<String> similar = names.stream().filter(name -> words(name).equals(words)).toList();
    return similar.size() == 1 ? Optional.of(similar.get(0)) : Optional.empty();
  }

  public static String list(Collection<String> names) {
    return names.stream()
        .limit(20)
        .map(Names::quote)
        .collect(joining(", ", "", names.size() > 20 ? ", ..." : ""));
  }

  private static String words(String name) {
    return GAPS.matcher(tidy(name).toLowerCase(Locale.ROOT)).replaceAll(" ");
  }
}
