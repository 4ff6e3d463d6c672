package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the names of our own scratch objects out of DuckDB's messages. */
final class ScratchNames {
  private static final Pattern CAST_COLUMN =
      Pattern.compile(" when casting from source column \"?" + Scope.PREFIX + "c(\\d+)\"?");
  private static final Pattern LIST =
      Pattern.compile("(?m)\n^(Candidate [a-z]+:? |Did you mean )(\".*\")(\\??)$");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"(\\.\"[^\"]*\")*");
  private static final Pattern LATE_PARAMETER =
      Pattern.compile("(, )?" + MacroCall.LATE + " := [^)]*");
  private static final Pattern NAME =
      Pattern.compile("(?:\"?temp\"?\\.main\\.)?" + Scope.PREFIX + "(\\d+_|macro_)?(\\w*)");

  private ScratchNames() {}

  /** The id of the column for which a value could not be cast, if the message is about that. */
  static OptionalLong castColumn(String message) {
    Matcher column = CAST_COLUMN.matcher(message);
    return column.find() ? OptionalLong.of(Long.parseLong(column.group(1))) : OptionalLong.empty();
  }

  /** {@code column} is the name for {@link #castColumn}. What the user wrote stays. */
  static String remove(String message, @Nullable String column, String statement) {
    if (!message.contains(Scope.PREFIX)) {
      return message;
    }
    String text =
        CAST_COLUMN
            .matcher(LATE_PARAMETER.matcher(message).replaceAll(""))
            .replaceAll(
                column == null
                    ? ""
                    : Matcher.quoteReplacement(" for column " + Names.quote(column)));
    text = LIST.matcher(text).replaceAll(list -> Matcher.quoteReplacement(withoutOurs(list)));
    return NAME.matcher(text)
        .replaceAll(
            name ->
                statement.contains(name.group())
                    ? "$0"
                    : name.group(1) == null && name.group(2).chars().allMatch(Character::isDigit)
                        ? "input"
                        : "$2");
  }

  private static String withoutOurs(MatchResult list) {
    String kept =
        QUOTED
            .matcher(list.group(2))
            .results()
            .map(MatchResult::group)
            .filter(name -> !name.contains(Scope.PREFIX))
            .collect(joining(", "));
    return kept.isEmpty() ? "" : "\n" + list.group(1) + kept + list.group(3);
  }
}
