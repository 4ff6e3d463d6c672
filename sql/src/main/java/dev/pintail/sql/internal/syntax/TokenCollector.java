package dev.pintail.sql.internal.syntax;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/**
 * Gathers the tokens of one statement. A token costs far more memory than its text, so in a long
 * statement, runs of constants in an IN list, a list value or VALUES become single tokens of the
 * types {@code RUN_OF_ITEMS} and {@code RUN_OF_ROWS}. A list's first and last items stay as they
 * are.
 */
final class TokenCollector {
  static final int MAX_TOKENS = 1_000_000;

  /** A statement with no more tokens than this has no runs. */
  private static final int PLAIN_TOKENS = 20_000;

  private static final int RUN_CHARS = 16_000;

  /** What is in a run escapes the check of nesting, so it must be far from that limit. */
  private static final int MAX_DEPTH = 32;

  private static final Set<String> TYPES_OF_LITERALS =
      Set.of("date", "time", "timestamp", "timestamptz", "interval", "uuid", "blob", "json");

  private enum Listing {
    NOTHING,
    ITEMS,
    ROWS
  }

  /** One token in place of several. */
  static final class Run extends CommonToken {
    final int count;

    Run(int type, List<Token> tokens) {
      super(tokens.get(0));
      this.type = type;
      this.stop = tokens.get(tokens.size() - 1).getStopIndex();
      this.count = Tokens.count(tokens);
    }
  }

  /** The statement itself, or the inside of a bracket that is still open. */
  private static final class Level {
    Listing listing;
    int itemStart;
    boolean atFirstItem = true;

    Level(Listing listing, int itemStart) {
      this.listing = listing;
      this.itemStart = itemStart;
    }
  }

  final List<Token> tokens = new ArrayList<>();
  private final Deque<Level> outer = new ArrayDeque<>();
  private Level level = new Level(Listing.NOTHING, 0);

  void add(Token token) {
    int next = tokens.size() + 1;
    // After a dot, a keyword is a name like any other.
    if (token.getType() < ShellLexer.OPEN && lastType() == ShellLexer.DOT) {
      ((CommonToken) token).setType(ShellLexer.WORD);
    }
    switch (token.getType()) {
      case ShellLexer.OPEN, ShellLexer.OPEN_NESTED -> {
        outer.push(level);
        level = new Level(opensList(token) ? Listing.ITEMS : Listing.NOTHING, next);
      }
      case ShellLexer.CLOSE, ShellLexer.CLOSE_NESTED ->
          level = outer.isEmpty() ? level : outer.pop();
      case ShellLexer.VALUES -> level = new Level(Listing.ROWS, next);
      case ShellLexer.COMMA -> endItem();
      default -> {}
    }
    tokens.add(token);
    requireWithinLimit(tokens.size());
  }

  static void requireWithinLimit(int tokens) {
    if (tokens > MAX_TOKENS) {
      throw ErrorCode.LIMIT.error(
          "A statement can have at most %s words and symbols, besides the rows of an INSERT and its"
              + " IN and VALUES lists of plain literals. Split it, or load the data from a file.",
          MAX_TOKENS);
    }
  }

  private int lastType() {
    return tokens.isEmpty() ? Token.EOF : tokens.get(tokens.size() - 1).getType();
  }

  private boolean opensList(Token bracket) {
    return bracket.getType() == ShellLexer.OPEN
        ? lastType() == ShellLexer.IN
        : bracket.getText().equals("[");
  }

  private void endItem() {
    if (level.listing == Listing.NOTHING || outer.size() > MAX_DEPTH) {
      return;
    }
    List<Token> item = tokens.subList(level.itemStart, tokens.size());
    boolean isRows = level.listing == Listing.ROWS;
    if (isRows ? !Tokens.isBracketed(item) : level.atFirstItem && !isConstant(item)) {
      level.listing = Listing.NOTHING;
    } else if (!level.atFirstItem
        && tokens.size() > PLAIN_TOKENS
        && ((isRows && isInsert()) ? hasNoParameter(item) && isShallow(item) : isConstant(item))) {
      joinRun(isRows ? ShellLexer.RUN_OF_ROWS : ShellLexer.RUN_OF_ITEMS);
    }
    level.atFirstItem = false;
    level.itemStart = tokens.size() + 1;
  }

  /** The rows of an INSERT are worked out run by run, so they may hold any expression. */
  private boolean isInsert() {
    return outer.isEmpty() && tokens.get(0).getType() == ShellLexer.INSERT;
  }

  private void joinRun(int type) {
    Token before = tokens.get(level.itemStart - 2);
    int from =
        before.getType() == type && before.getStopIndex() - before.getStartIndex() < RUN_CHARS
            ? level.itemStart - 2
            : level.itemStart;
    Run run = new Run(type, tokens.subList(from, tokens.size()));
    tokens.subList(from, tokens.size()).clear();
    tokens.add(run);
  }

  private static boolean hasNoParameter(List<Token> item) {
    return item.stream().noneMatch(token -> token.getType() == ShellLexer.PARAMETER);
  }

  private static boolean isShallow(List<Token> item) {
    return item.size() <= MAX_DEPTH || Nesting.of(item) <= MAX_DEPTH;
  }

  /** Whether the item can name no table, column or function. */
  private static boolean isConstant(List<Token> item) {
    for (int i = 0; i < item.size(); i++) {
      boolean constant =
          switch (item.get(i).getType()) {
            case ShellLexer.NULL, ShellLexer.TRUE, ShellLexer.FALSE, ShellLexer.AS -> true;
            case ShellLexer.PARAMETER, ShellLexer.UNTERMINATED -> false;
            default -> !Tokens.isName(item.get(i)) || isPartOfCast(item, i);
          };
      if (!constant) {
        return false;
      }
    }
    return !item.isEmpty() && isShallow(item);
  }

  private static boolean isPartOfCast(List<Token> item, int index) {
    String word = Names.fold(item.get(index).getText());
    return word.equals("cast")
        || (index > 0 && item.get(index - 1).getType() == ShellLexer.AS)
        || (index > 1 && Tokens.text(item.subList(index - 2, index)).equals("::"))
        || (index + 1 < item.size()
            && item.get(index + 1).getType() == ShellLexer.STRING
            && TYPES_OF_LITERALS.contains(word));
  }
}
