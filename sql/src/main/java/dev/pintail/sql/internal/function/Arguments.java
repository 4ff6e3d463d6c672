package dev.pintail.sql.internal.function;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The arguments of a call.
 *
 * @param named by lower-case name
 */
public record Arguments(List<Argument> positional, Map<String, Argument> named) {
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
    List<E> choices = List.of(type.getEnumConstants());
    return text(name)
        .map(
            given ->
                choices.stream()
                    .filter(choice -> Names.same(choice.name(), given))
                    .findAny()
                    .orElseThrow(
                        () ->
                            new LakeException(
                                ErrorCode.INVALID_ARGUMENT,
                                "%s must be one of %s, not '%s'."
                                    .formatted(name, Names.fold(choices.toString()), given))));
  }

  public boolean flag(String name, boolean fallback) {
    return find(name)
        .map(argument -> (Boolean) argument.required(Type.BOOLEAN, name))
        .orElse(fallback);
  }

  public Optional<Argument> find(String name) {
    return Optional.ofNullable(named.get(name));
  }

  void requireAtMostOne(String first, String second) {
    if (named.containsKey(first) && named.containsKey(second)) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT, "Give %s or %s, not both.".formatted(first, second));
    }
  }
}
