package dev.pintail.sql.query;

import dev.pintail.model.Names;
import dev.pintail.scan.LakeReader;
import dev.pintail.sql.session.Attachment;
import dev.pintail.sql.session.NameResolver;
import dev.pintail.sql.session.Place;
import dev.pintail.sql.session.SessionState;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the names at one point of a query can mean.
 *
 * @param readers the state of each lake that is read here
 * @param ctes the folded names of the common table expressions in reach
 * @param from the FROM clause of the innermost SELECT
 */
record Surroundings(
    NameResolver names,
    Function<Attachment, LakeReader> readers,
    Set<String> ctes,
    @Nullable FromClause from,
    boolean inMacro) {
  static Surroundings of(SessionState state) {
    return new Surroundings(state.names(), state.transactions::of, Set.of(), null, false);
  }

  /** Inside a stored view or macro, which sees nothing of the query around it. */
  Surroundings within(Place place) {
    return new Surroundings(names.within(place), readers, Set.of(), null, inMacro);
  }

  Surroundings withinMacro(Place place) {
    return new Surroundings(names.within(place), readers, Set.of(), null, true);
  }

  Surroundings reading(Function<Attachment, LakeReader> other) {
    return new Surroundings(
        names.seeing(lake -> other.apply(lake).definitions()), other, ctes, from, inMacro);
  }

  Surroundings withCte(String name) {
    Set<String> more = new HashSet<>(ctes);
    more.add(Names.fold(name));
    return new Surroundings(names, readers, more, from, inMacro);
  }

  Surroundings withFrom(FromClause clause) {
    return new Surroundings(names, readers, ctes, clause, inMacro);
  }
}
