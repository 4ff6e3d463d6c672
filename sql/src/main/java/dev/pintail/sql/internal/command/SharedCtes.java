package dev.pintail.sql.internal.command;

import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;

/**
 * The WITH clause of a statement that runs as several queries, which must all see the same rows.
 */
final class SharedCtes {
  private SharedCtes() {}

  /**
   * Stores each common table expression that is used more than once.
   *
   * @param command what the statement after the clause uses
   * @return the clause for the queries, followed by a space; or nothing
   */
  static String store(Execution execution, Mentions command) {
    List<List<Token>> ctes = execution.statement().ctes();
    if (ctes.isEmpty()) {
      return "";
    }
    List<String> definitions = new ArrayList<>(ctes.stream().map(Tokens::text).toList());
    List<Mentions> readers = new ArrayList<>();
    definitions.forEach(
        cte -> readers.add(Mentions.in(execution.trees(), clause(List.of(cte)) + "SELECT 1")));
    readers.add(command);
    for (int i = 0; i < ctes.size(); i++) {
      List<Token> cte = ctes.get(i);
      String name = nameOf(cte);
      if (readers.stream().skip(i + 1L).mapToLong(later -> later.readsOf(name)).sum() > 1) {
        String query = execution.rewrite().query(clause(definitions) + "FROM " + Names.quote(name));
        String table = execution.scope().materialize(query);
        String head = (isRecursive(cte) ? "RECURSIVE " : "") + Names.quote(name);
        definitions.set(i, head + " AS (FROM " + table + ")");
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
}
