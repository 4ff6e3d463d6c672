package dev.pintail.sql.internal.session;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;

/** Takes one of the engine's objects back to a savepoint, within the engine's transaction. */
sealed interface EngineUndo {
  /** It may be run again after a failure. */
  void run();

  /**
   * Of two undos for one table the first counts, unless it has only rows for a table that changed.
   */
  default boolean givesWayTo(EngineUndo later) {
    return this instanceof Rows && later instanceof None;
  }

  /** For a temporary table or view that did not exist. */
  record Drop(DuckConnection engine, String name) implements EngineUndo {
    @Override
    public void run() {
      String views =
          "SELECT view_name FROM system.main.duckdb_views() WHERE temporary AND NOT internal";
      boolean isView =
          engine.query(views, row -> Names.same(row.getString(1), name)).contains(true);
      engine.execute(
          "DROP %s IF EXISTS temp.main.%s".formatted(isView ? "VIEW" : "TABLE", Names.quote(name)));
    }
  }

  /** For a temporary table whose rows were copied to a scratch table of the scope. */
  record Rows(DuckConnection engine, String table, Scope scope, String copy, long count)
      implements EngineUndo {
    @Override
    public void run() {
      engine.execute("DELETE FROM " + table);
      engine.execute("INSERT INTO %s FROM %s".formatted(table, copy));
    }
  }

  /** For a change that only the end of the engine's transaction undoes exactly. */
  record None(String change) implements EngineUndo {
    @Override
    public void run() {
      throw new IllegalStateException("Cannot undo " + change);
    }
  }
}
