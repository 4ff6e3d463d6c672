package dev.pintail.sql.internal.command;

import dev.pintail.engine.TableWriter;
import dev.pintail.engine.query.Scope;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.query.SortBinder;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.SessionState;

/** Lets the expressions that a table stores call macros, as a session finds them. */
public final class Binders {
  private Binders() {}

  public static TableWriter.Binder of(SessionState state, Scope scope, Place place) {
    return new TableWriter.Binder(
        new SortBinder(state, scope).apply(place),
        sql -> new Rewrite(state, scope, Rewrite.Purpose.RUN).expression(sql));
  }
}
