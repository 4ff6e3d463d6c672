package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.SqlFault;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** Some characters of a text of SQL. */
record Span(String sql, int start, int end) {
  /** More agreement than this tells no two places apart. */
  private static final int MAX_CONTEXT = 400;

  private static final int MAX_INNER_PARTS = 8;

  /** Where another text has the same characters, and how many around them agree too. */
  record Match(Span span, int agreement) {}

  static Span of(SqlFault fault) {
    return new Span(fault.sql(), fault.start(), fault.end());
  }

  /** The text of a node of the tree of {@code sql}; empty if the parser made the node up. */
  static Optional<Span> of(String sql, JsonObject node) {
    return Optional.of(Trees.faultAt(sql, node)).filter(fault -> fault.start() >= 0).map(Span::of);
  }

  static Span of(String sql, Token first, Token last) {
    return new Span(sql, first.getStartIndex(), last.getStopIndex() + 1);
  }

  String text() {
    return sql.substring(start, end);
  }

  /**
   * Finds these characters in a text that they were copied from. If they are a cast that was put
   * around the copy, it finds what is in the brackets.
   */
  Optional<Match> findIn(String original) {
    Span whole = end > start ? this : firstToken();
    Optional<Match> match = whole.findExactly(original);
    if (match.isPresent()) {
      return match;
    }
    String text = whole.text();
    List<Token> tokens = Tokens.of(text);
    return IntStream.range(0, tokens.size())
        .filter(open -> tokens.get(open).getType() == ShellLexer.OPEN)
        .limit(MAX_INNER_PARTS)
        .mapToObj(open -> tokens.subList(open + 1, Tokens.closingIndex(tokens, open)))
        .filter(inside -> !inside.isEmpty())
        .map(inside -> of(text, inside.get(0), inside.get(inside.size() - 1)))
        .flatMap(
            part ->
                new Span(sql, start + part.start, start + part.end).findExactly(original).stream())
        .findFirst();
  }

  /** The same characters in a text that holds all of this one. */
  Optional<Span> within(String whole) {
    int offset = whole.lastIndexOf(sql);
    return offset < 0
        ? Optional.empty()
        : Optional.of(new Span(whole, offset + start, offset + end));
  }

  /** DuckDB gives some places without a length. */
  private Span firstToken() {
    String rest = sql.substring(start, Math.min(sql.length(), start + MAX_CONTEXT));
    return Tokens.of(rest).stream()
        .findFirst()
        .map(token -> new Span(sql, start, start + of(rest, token, token).end))
        .orElse(this);
  }

  private Optional<Match> findExactly(String original) {
    int offset = sql.lastIndexOf(original, start);
    if (offset >= 0 && end <= offset + original.length()) {
      return Optional.of(
          new Match(new Span(original, start - offset, end - offset), original.length()));
    }
    String text = text();
    Match best = null;
    for (int at = text.isEmpty() ? -1 : original.indexOf(text);
        at >= 0;
        at = original.indexOf(text, at + text.length())) {
      Span found = new Span(original, at, at + text.length());
      int agreement = text.length() + agreement(found, true) + agreement(found, false);
      boolean splitsWord = found.splitsWordAt(found.start) || found.splitsWordAt(found.end);
      if (!splitsWord && (best == null || agreement > best.agreement)) {
        best = new Match(found, agreement);
      }
    }
    return Optional.ofNullable(best);
  }

  private int agreement(Span other, boolean before) {
    int most =
        before
            ? Math.min(start, other.start)
            : Math.min(sql.length() - end, other.sql.length() - other.end);
    int count = 0;
    while (count < Math.min(most, MAX_CONTEXT)
        && (before
            ? sql.charAt(start - count - 1) == other.sql.charAt(other.start - count - 1)
            : sql.charAt(end + count) == other.sql.charAt(other.end + count))) {
      count++;
    }
    return count;
  }

  private boolean splitsWordAt(int edge) {
    return edge > 0
        && edge < sql.length()
        && Character.isJavaIdentifierPart(sql.charAt(edge - 1))
        && Character.isJavaIdentifierPart(sql.charAt(edge));
  }
}
