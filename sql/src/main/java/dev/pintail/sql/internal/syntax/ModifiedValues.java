package dev.pintail.sql.internal.syntax;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * A {@link ValuesList} that is not long, and whatever sorts or cuts it.
 *
 * @param modifiers its ORDER BY, LIMIT and the like; empty if it has none
 */
public record ModifiedValues(List<List<String>> rows, String modifiers) {
  private static final Set<String> MODIFIERS = Set.of("order", "limit", "offset", "fetch");

  public static Optional<ModifiedValues> of(List<Token> query) {
    List<Token> bare = Tokens.unbracketed(query);
    int end = 0;
    while (end < bare.size() && !MODIFIERS.contains(Names.fold(bare.get(end).getText()))) {
      end = Tokens.closingIndex(bare, end) + 1;
    }
    if (end == 0 || end > bare.size()) {
      return Optional.empty();
    }
    String modifiers = end == bare.size() ? "" : Tokens.text(bare.subList(end, bare.size()));
    return ValuesList.of(bare.subList(0, end))
        .filter(list -> !list.isLong())
        .map(list -> new ModifiedValues(ValuesList.expressions(list.rows()), modifiers));
  }

  /** The list without its modifiers, with each value changed according to its column. */
  public String values(BiFunction<Integer, String, String> change) {
    return rows.stream()
        .map(row -> IntStream.range(0, row.size()).mapToObj(i -> change.apply(i, row.get(i))))
        .map(values -> values.collect(joining(", ")))
        .collect(joining("), (", "VALUES (", ") "));
  }
}
