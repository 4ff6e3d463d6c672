package dev.pintail.sql.internal.command;

import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/**
 * The WITH clause of a statement that runs as several queries, which must all see the same rows.
 */
final class SharedCtes {
  private SharedCtes() {}

  /**
   * Stores each common table expression that is used more than once.
   *
   * @param command the tokens after the clause
   * @return the clause for the queries, followed by a space; or nothing
   */
  static String store(Execution execution, List<Token> command) {
    List<List<Token>> ctes = execution.statement().ctes();
    if (ctes.isEmpty()) {
      return "";
    }
    List<String> definitions = new ArrayList<>(ctes.stream().map(Tokens::text).toList());
    for (int i = 0; i < ctes.size(); i++) {
      List<Token> cte = ctes.get(i);
      String name = nameOf(cte);
      long uses =
          Stream.concat(ctes.subList(i + 1, ctes.size()).stream(), Stream.of(command))
              .mapToLong(later -> usesOf(name, later))
              .sum();
      if (uses > 1) {
        String table =
            execution
                .scope()
                .materialize(
                    execution.rewrite().query(clause(definitions) + "FROM " + Names.quote(name)));
        definitions.set(
            i,
            "%s%s AS (FROM %s)"
                .formatted(isRecursive(cte) ? "RECURSIVE " : "", Names.quote(name), table));
      }
    }
    return clause(definitions);
  }

  static boolean defines(Execution execution, String name) {
    return execution.statement().ctes().stream().anyMatch(cte -> Names.same(nameOf(cte), name));
  }

  private static String clause(List<String> definitions) {
    return "WITH " + String.join(", ", definitions) + " ";
  }

  private static boolean isRecursive(List<Token> cte) {
    return cte.size() > 1
        && cte.get(0).getType() == ShellLexer.RECURSIVE
        && cte.get(1).getType() != ShellLexer.AS;
  }

  private static String nameOf(List<Token> cte) {
    return cte.isEmpty() ? "" : Tokens.value(cte.get(isRecursive(cte) ? 1 : 0));
  }

  /** It may count a column of that name too, which only costs a copy. */
  private static long usesOf(String name, List<Token> tokens) {
    return IntStream.range(0, tokens.size())
        .filter(i -> Names.same(Tokens.value(tokens.get(i)), name))
        .filter(i -> i + 1 == tokens.size() || tokens.get(i + 1).getType() != ShellLexer.DOT)
        .count();
  }
}
