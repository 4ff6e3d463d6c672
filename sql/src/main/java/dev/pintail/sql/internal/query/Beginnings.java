package dev.pintail.sql.internal.query;

import dev.pintail.sql.internal.grammar.ShellParser;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses the beginning of some tokens by one rule of the grammar. */
final class Beginnings {
  private Beginnings() {}

  /** Empty if they begin otherwise. The parser numbers the tokens anew. */
  static <T> Optional<T> parse(List<Token> tokens, Function<ShellParser, T> rule) {
    ShellParser parser = new ShellParser(new CommonTokenStream(new ListTokenSource(tokens)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      return Optional.of(rule.apply(parser));
    } catch (ParseCancellationException otherText) {
      return Optional.empty();
    }
  }
}
