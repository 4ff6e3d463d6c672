package dev.pintail.sql.internal.query;

import dev.pintail.engine.query.Scope;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.SessionState;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Prepares a table's stored sort expressions, which may call the lake's macros. */
public record SortBinder(SessionState state, Scope scope)
    implements Function<Place, UnaryOperator<String>> {
  @Override
  public UnaryOperator<String> apply(Place place) {
    return expression ->
        new Rewrite(state, scope, Rewrite.Purpose.RUN)
            .expression(
                expression,
                Surroundings.of(state).writtenBy(Surroundings.Author.LAKE).within(place));
  }
}
