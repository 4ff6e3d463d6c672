package dev.pintail.sql.internal.syntax;

import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** Finds the INSERT, UPDATE, DELETE or MERGE after a WITH clause, and those within one. */
final class WithClauses {
  private static final Set<Integer> CHANGES =
      Set.of(ShellLexer.INSERT, ShellLexer.UPDATE, ShellLexer.DELETE, ShellLexer.MERGE);

  private WithClauses() {}

  /** The index of a change that follows a WITH clause, or else 0. */
  static int commandStart(List<Token> tokens) {
    int depth = 0;
    for (int i = 1; i < tokens.size() && tokens.get(0).getType() == ShellLexer.WITH; i++) {
      depth += Tokens.nesting(tokens.get(i));
      if (depth == 0
          && tokens.get(i - 1).getType() == ShellLexer.CLOSE
          && CHANGES.contains(tokens.get(i).getType())) {
        return i;
      }
    }
    return 0;
  }

  static List<List<String>> changedTables(List<Token> tokens) {
    List<List<String>> tables = new ArrayList<>();
    for (int i = 2; i + 2 < tokens.size(); i++) {
      if (tokens.get(i - 1).getType() == ShellLexer.OPEN
          && CHANGES.contains(tokens.get(i).getType())) {
        ShellParser.CommandContext change =
            new ParsedStatement(copies(tokens.subList(i, Tokens.closingIndex(tokens, i - 1))))
                .command()
                .orElse(null);
        if (change != null) {
          ShellParser.TargetContext target =
              change.getRuleContext(ShellParser.TargetContext.class, 0);
          tables.add(
              Tokens.names(
                  (target != null ? target : change)
                      .getRuleContext(ShellParser.QualifiedNameContext.class, 0)));
        }
      }
    }
    return tables;
  }

  /** A parser numbers the tokens that it is given. */
  private static List<Token> copies(List<Token> tokens) {
    return tokens.stream().<Token>map(CommonToken::new).toList();
  }
}
