package dev.pintail.sql.query;

import static java.util.stream.Collectors.toSet;

import dev.pintail.model.Names;
import dev.pintail.sql.grammar.ShellLexer;
import dev.pintail.sql.syntax.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * Rewrites a query with a PIVOT that lists no values. DuckDB has no tree for one, so table names
 * are found by the words before them.
 */
final class PivotRewriter {
  private static final Set<String> BEFORE_TABLE =
      Set.of("from", "join", "pivot", "pivot_wider", "unpivot", "pivot_longer");
  private static final Set<String> NOT_AN_ALIAS =
      Set.of(
          "group",
          "order",
          "limit",
          "offset",
          "having",
          "qualify",
          "window",
          "union",
          "except",
          "intersect",
          "select",
          "join",
          "inner",
          "left",
          "right",
          "full",
          "cross",
          "natural",
          "semi",
          "anti",
          "asof",
          "positional",
          "tablesample",
          "pivot",
          "unpivot",
          "on",
          "using",
          "where",
          "when");

  private PivotRewriter() {}

  static String template(Rewrite rewrite, String sql, Surroundings around) {
    List<Token> tokens = Tokens.of(sql);
    IntUnaryOperator type = i -> i < tokens.size() ? tokens.get(i).getType() : Token.EOF;
    Set<String> ctes =
        IntStream.range(0, tokens.size())
            .filter(
                i ->
                    type.applyAsInt(i + 1) == ShellLexer.AS
                        && type.applyAsInt(i + 2) == ShellLexer.OPEN)
            .mapToObj(i -> Names.fold(Tokens.value(tokens.get(i))))
            .collect(toSet());
    Map<Integer, String> replacements = new HashMap<>();
    for (int start = 1; start < tokens.size(); start++) {
      if (!BEFORE_TABLE.contains(Names.fold(tokens.get(start - 1).getText()))
          || !Tokens.isName(tokens.get(start))) {
        continue;
      }
      int end = start + 1;
      while (type.applyAsInt(end) == ShellLexer.DOT && end + 1 < tokens.size()) {
        end += 2;
      }
      List<String> path =
          tokens.subList(start, end).stream().filter(Tokens::isName).map(Tokens::value).toList();
      if (type.applyAsInt(end) == ShellLexer.OPEN
          || (path.size() == 1 && ctes.contains(Names.fold(path.get(0))))
          || around.names().findRelation(path).isEmpty()) {
        continue;
      }
      end = afterTimeTravel(tokens, end);
      String name = Names.quote(path.get(path.size() - 1));
      boolean aliased =
          end < tokens.size()
              && Tokens.isName(tokens.get(end))
              && !NOT_AN_ALIAS.contains(Names.fold(tokens.get(end).getText()));
      IntStream.range(start, end).forEach(i -> replacements.put(i, ""));
      replacements.put(
          start,
          rewrite.placeholderFor(
                  rewrite.template("FROM " + Tokens.text(tokens.subList(start, end)), around))
              + (aliased ? "" : " AS " + name));
    }
    // The plan of such a query cannot be shown without running part of it.
    rewrite.readsOnce = true;
    return Tokens.replace(tokens, replacements::get);
  }

  private static int afterTimeTravel(List<Token> tokens, int start) {
    if (start + 1 >= tokens.size()
        || !Names.same(tokens.get(start).getText(), "at")
        || tokens.get(start + 1).getType() != ShellLexer.OPEN) {
      return start;
    }
    return Math.min(tokens.size(), Tokens.closingIndex(tokens, start + 1) + 1);
  }
}
