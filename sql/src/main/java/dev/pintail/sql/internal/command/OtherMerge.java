package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/**
 * A MERGE into one of DuckDB's tables, which may read lakes. DuckDB has no syntax tree for it, so
 * its source and its expressions are rewritten as the parts of one query, and then put back.
 */
record OtherMerge(Execution execution, ShellParser.MergeContext command) {
  private static final String PART = Scope.PREFIX + "part";

  Result run() {
    List<ParserRuleContext> parts = new ArrayList<>();
    collectExpressions(command, parts);
    VariantCasts casts = new VariantCasts(execution, command, command.target().qualifiedName());
    casts.checkUnlistedValues(command);
    String query =
        "%sSELECT *, %s0 AS %s FROM %s"
            .formatted(
                execution.statement().withClause(),
                parts.stream()
                    .map(part -> "(%s) AS %s, ".formatted(casts.text(part), PART))
                    .collect(joining()),
                PART,
                Tokens.text(command.mergeSource()));
    String rewritten = execution.rewrite().query(query);
    if (rewritten.equals(query)) {
      return execution.passOn();
    }
    List<Token> tokens = Tokens.of(rewritten);
    int select = find(tokens, 0, "select");
    int end = find(tokens, select, ",");
    List<String> replacements = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      int alias = find(tokens, end, PART);
      replacements.add("(" + Tokens.text(tokens.subList(end + 1, alias - 1)) + ")");
      end = alias + 1;
    }
    parts.add(0, command.mergeSource());
    replacements.add(0, Tokens.text(tokens.subList(find(tokens, end, "from") + 1, tokens.size())));
    return execution.passOn(
        Tokens.text(tokens.subList(0, select)) + " " + Tokens.splice(command, parts, replacements));
  }

  /** The index of the next such word or symbol that is outside brackets. */
  private static int find(List<Token> tokens, int from, String text) {
    int index = from;
    while (!Names.same(tokens.get(index).getText(), text)) {
      index = Tokens.closingIndex(tokens, index) + 1;
    }
    return index;
  }

  private void collectExpressions(ParserRuleContext parent, List<ParserRuleContext> found) {
    for (ParserRuleContext part : parent.getRuleContexts(ParserRuleContext.class)) {
      if (part instanceof ShellParser.ExpressionContext
          || part instanceof ShellParser.ValueContext
          || part instanceof ShellParser.RowItemContext
          || part instanceof ShellParser.ItemContext) {
        if (!Tokens.isOnly(part, ShellLexer.DEFAULT)) {
          found.add(part);
        }
      } else if (!(part instanceof ShellParser.MergeSourceContext)) {
        collectExpressions(part, found);
      }
    }
  }
}
