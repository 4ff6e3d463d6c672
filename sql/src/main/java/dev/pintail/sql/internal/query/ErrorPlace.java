package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.SqlFault;
import dev.pintail.model.Column;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** Finds where in a user's statement a failure lies. */
record ErrorPlace(ParsedStatement statement, Scope scope, Trees trees) {
  /** DuckDB's place is in SQL that we have made, from the statement or from parts of it. */
  Optional<Span> of(SqlFault fault) {

    if (fault.start() < 0) {
      return Optional.empty();
    }
    Span failed = Span.of(fault);
    Optional<Span.Match> copied = failed.findIn(statement.sql());
    Optional<Span> place = copied.map(Span.Match::span);
    int best = copied.map(Span.Match::agreement).orElse(0);
    for (Provenance query : scope.notes(Provenance.class)) {
      Span.Match printed = failed.findIn(query.sql()).orElse(null);
      if (printed != null && printed.agreement() > best) {
        best = printed.agreement();
        Optional<Span> traced = query.inSource(printed.span(), trees).flatMap(this::inStatement);
        List<Span> calls = query.macroCalls();
        if (traced.isPresent()) {
          place = traced;
        } else if (!calls.isEmpty() && place.filter(this::isWholeTokens).isEmpty()) {
          place = calls.size() == 1 ? inStatement(calls.get(0)) : Optional.empty();
        }
      }
    }
    return place.filter(this::isWholeTokens);
  }

  private Optional<Span> inStatement(Span span) {
    return span.findIn(statement.sql()).map(Span.Match::span);
  }

  private boolean isWholeTokens(Span span) {
    List<Token> tokens = Tokens.of(statement.sql());
    return tokens.stream()
            .anyMatch(token -> token.getStartIndex() == span.start() || isRunOver(token, span))
        && (span.start() == span.end()
            || tokens.stream()
                .anyMatch(
                    token -> token.getStopIndex() + 1 == span.end() || isRunOver(token, span)));
  }

  /** A long list of constants is one token, and the text of a query can be a string. */
  private static boolean isRunOver(Token token, Span span) {
    return !Tokens.isName(token)
        && token.getStartIndex() < span.start()
        && span.end() <= token.getStopIndex() + 1;
  }

  /** The item of an INSERT's query that gives a column its values, or else the whole query. */
  Optional<Span> sourceOf(Table table, Column column) {
    if (!(statement.command().orElse(null) instanceof ShellParser.InsertContext insert)
        || insert.query() == null) {
      return Optional.empty();
    }
    List<String> listed = Tokens.names(insert.nameList()).stream().map(Names::fold).toList();
    int index =
        listed.isEmpty()
            ? table.columns().indexOf(column)
            : listed.indexOf(Names.fold(column.name()));
    String query = Tokens.text(insert.query());
    List<JsonObject> items =
        trees.parse(query).map(node -> Trees.objects(node, "select_list")).orElse(List.of());
    boolean byPosition =
        insert.NAME() == null
            && index >= 0
            && index < items.size()
            && items.stream().noneMatch(item -> Trees.is(item, "STAR"));
    return (byPosition ? Span.of(query, items.get(index)) : Optional.<Span>empty())
        .orElse(new Span(query, 0, query.length()))
        .within(statement.sql());
  }

  /** The dotted names of the statement that end in this one, or have it as a qualifier. */
  Optional<Span> ofName(String name) {
    String sql = statement.sql();
    List<Token> tokens = Tokens.of(sql);
    for (int start = 0, end = 0; start < tokens.size(); start = end = end + 1) {
      while (end + 2 < tokens.size() && tokens.get(end + 1).getType() == ShellLexer.DOT) {
        end += 2;
      }
      if (tokens.subList(start, end + 1).stream()
          .anyMatch(token -> Tokens.isName(token) && Names.same(Tokens.value(token), name))) {
        return Optional.of(Span.of(sql, tokens.get(start), tokens.get(end)));
      }
    }
    return Optional.empty();
  }
}
