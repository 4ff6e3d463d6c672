package dev.pintail.storage;

import dev.pintail.model.LakePaths;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds files by a pattern in which {@code *} and {@code ?} stay within a directory, {@code **}
 * crosses any number, and brackets list characters.
 */
public final class Globs {
  private static final Pattern WILDCARD = Pattern.compile("\\*\\*/?|\\*|\\?|\\[!?[^\\]/]+]");

  private Globs() {}

  /** A file that has the very name of the pattern is the only match. */
  public static List<Storage.Entry> expand(Storage storage, String pattern) {
    Matcher wildcard = WILDCARD.matcher(pattern);
    Optional<Storage.Entry> exact = storage.find(pattern);
    if (exact.isPresent() || !wildcard.find()) {
      return exact.stream().toList();
    }
    String directory = LakePaths.parent(pattern.substring(0, wildcard.start()));
    StringBuilder regex = new StringBuilder();
    int done = 0;
    do {
      regex
          .append(Pattern.quote(pattern.substring(done, wildcard.start())))
          .append(translate(wildcard.group()));
      done = wildcard.end();
    } while (wildcard.find());
    Pattern matching =
        Pattern.compile(
            regex.append(Pattern.quote(pattern.substring(done))).toString(), Pattern.DOTALL);
    return storage.list(directory).stream()
        .filter(file -> matching.matcher(file.path()).matches())
        .toList();
  }

  private static String translate(String wildcard) {
    return switch (wildcard) {
      case "**/" -> "(?:.*/)?";
      case "**" -> ".*";
      case "*" -> "[^/]*";
      case "?" -> "[^/]";
      default -> {
        boolean negated = wildcard.startsWith("[!");
        String members = wildcard.substring(negated ? 2 : 1, wildcard.length() - 1);
        yield (negated ? "[^/" : "[") + members.replaceAll("[\\\\\\[^&]", "\\\\$0") + "]";
      }
    };
  }
}
