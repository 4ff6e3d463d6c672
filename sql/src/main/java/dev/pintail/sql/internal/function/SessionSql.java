package dev.pintail.sql.internal.function;

import dev.pintail.engine.TableWriter;
import dev.pintail.engine.query.LakeSql;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.TableName;
import dev.pintail.sql.internal.command.Binders;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/** Resolves the macros and views of the lake that a session has attached under a name. */
public record SessionSql(SessionState state, String lake) implements LakeSql {
  @Override
  public TableWriter.Binder binder(Scope scope, String schema) {
    return Binders.of(state, scope, new Place(lake, schema));
  }

  @Override
  public String relation(
      Scope scope, Transaction transaction, TableName name, @Nullable Long snapshot) {
    return new Rewrite(state, scope, Rewrite.Purpose.RUN)
        .query(
            "FROM "
                + new Place(lake, name.schema()).sql(name.name())
                + (snapshot == null ? "" : " AT (VERSION => " + snapshot + ")"));
  }
}
