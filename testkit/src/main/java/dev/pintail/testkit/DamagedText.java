package dev.pintail.testkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Makes input for fuzzing a parser, by damaging input that it accepts. */
public final class DamagedText {
  private static final List<String> AWKWARD =
      List.of(
          "'",
          "\"",
          "\\",
          "(",
          ")",
          "[",
          "]",
          ",",
          ":",
          "=",
          "%",
          "@",
          "/",
          "?",
          "&",
          ".",
          "-",
          " ",
          "\n",
          "\0",
          "0",
          "99999999999999999999",
          "é",
          "🦆",
          "\uD800",
          "٣");

  /** Enough to overflow the stack of a parser that recurses on each piece. */
  private static final int MANY = 20_000;

  private DamagedText() {}

  /** One of the samples, with a few characters dropped, replaced, added or repeated. */
  public static String of(List<String> samples, Random random) {
    List<String> characters = List.of(samples.get(random.nextInt(samples.size())).split(""));
    return String.join("", damage(characters, AWKWARD, random));
  }

  /** The same for any pieces. The result has no piece that is not in one of the two lists. */
  public static List<String> damage(List<String> pieces, List<String> spares, Random random) {
    List<String> result = new ArrayList<>(pieces);
    for (int edits = random.nextInt(3) == 0 ? 3 : 1; edits > 0 && !result.isEmpty(); edits--) {
      int at = random.nextInt(result.size());
      String spare = spares.get(random.nextInt(spares.size()));
      List<String> span = result.subList(at, Math.min(result.size(), at + 1 + random.nextInt(8)));
      switch (random.nextInt(10)) {
        case 0, 1 -> result.remove(at);
        case 2, 3, 4, 5 -> result.set(at, spare);
        case 6, 7 -> result.add(at, spare);
        case 8 -> span.clear();
        default -> {
          int copies = random.nextInt(20) == 0 ? MANY / span.size() : 1;
          result.addAll(
              at, Collections.nCopies(copies, span).stream().flatMap(List::stream).toList());
        }
      }
    }
    return result;
  }
}
