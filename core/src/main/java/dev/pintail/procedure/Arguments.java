package dev.pintail.procedure;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.scan.History;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The arguments of a call, without the lake. A procedure finds all of its own by name.
 *
 * @param named by lower-case name
 */
public record Arguments(List<Argument> positional, Map<String, Argument> named) {
  /** Java values, by the names of their parameters. */
  public static Arguments of(Map<String, ?> values) {
    Map<String, Argument> named = new LinkedHashMap<>();
    values.forEach((name, value) -> named.put(Names.fold(name), Argument.of(value)));
    return new Arguments(List.of(), named);
  }

  /** Refuses a wrong number of positional arguments, and a name that is no parameter's. */
  public void check(String function, int least, int most, List<String> parameters) {
    if (positional.size() < least || positional.size() > most) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "%s takes %s positional arguments besides the lake, not %s.",
          function, least == most ? least : least + " to " + most, positional.size());
    }
    for (String name : named.keySet()) {
      if (!parameters.contains(name)) {
        throw ErrorCode.INVALID_STATEMENT.error(
            "%s has no parameter \"%s\"%s.",
            function,
            name,
            parameters.isEmpty() ? "" : ". It has " + String.join(", ", parameters));
      }
    }
  }

  /** The argument of a required parameter. */
  public Argument get(String name) {
    return find(name).orElseThrow();
  }

  /** One text or a list of them, and none if the argument was left out. */
  public List<String> texts(String name) {
    return find(name).map(argument -> argument.texts(name)).orElse(List.of());
  }

  public Optional<String> text(String name) {
    return find(name).map(argument -> argument.text(name));
  }

  public Optional<Long> number(String name) {
    return find(name).map(argument -> argument.number(name));
  }

  public Optional<Instant> time(String name) {
    return find(name).map(argument -> argument.time(name));
  }

  /** The constant that the argument names, in any letter case. */
  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    String given = text(name).orElse(null);
    List<E> choices = List.of(type.getEnumConstants());
    Optional<E> chosen =
        choices.stream()
            .filter(choice -> given != null && Names.same(choice.name(), given))
            .findAny();
    if (given != null && chosen.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s must be one of %s, not '%s'.", name, Names.fold(choices.toString()), given);
    }
    return chosen;
  }

  public boolean flag(String name, boolean fallback) {
    return find(name)
        .map(argument -> (Boolean) argument.required(Type.BOOLEAN, name))
        .orElse(fallback);
  }

  /** The snapshot that one of two parameters gives, by its id or by a time. */
  public Optional<History.Version> version(History history, String id, String time) {
    requireAtMostOne(id, time);
    return number(id).map(history::at).or(() -> time(time).map(history::at));
  }

  public Optional<Argument> find(String name) {
    return Optional.ofNullable(named.get(name));
  }

  public void requireAtMostOne(String first, String second) {
    if (named.containsKey(first) && named.containsKey(second)) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give %s or %s, not both.", first, second);
    }
  }
}
