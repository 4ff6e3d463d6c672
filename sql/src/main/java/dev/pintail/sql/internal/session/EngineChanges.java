package dev.pintail.sql.internal.session;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.grammar.ShellParser.CommandContext;
import dev.pintail.sql.internal.query.EngineMacros;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import dev.pintail.sql.internal.syntax.Script;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Works out what a user's statement changes in the engine, and how a savepoint could undo it. */
public record EngineChanges(SessionState state) {
  /** Bounds the time and the memory that savepoints spend on temporary tables. */
  private static final long MAX_COPIED_ROWS = 1_000_000;

  /** The key under which all but temporary tables and views go. */
  private static final String OTHERS = "";

  /** The first words of statements that change nothing that a rollback would undo. */
  private static final List<Integer> HARMLESS =
      List.of(
          ShellLexer.SET,
          ShellLexer.CALL,
          ShellLexer.CHECKPOINT,
          ShellLexer.FORCE,
          ShellLexer.VACUUM,
          ShellLexer.ANALYZE,
          ShellLexer.EXPORT,
          ShellLexer.DETACH);

  /** The pragmas that run statements. */
  private static final Set<String> SCRIPTS =
      Set.of("import_database", "copy_database", "json_execute_serialized_sql");

  /** Runs a statement that is left to the engine. */
  public <T> T around(ParsedStatement statement, Supplier<T> run) {
    return watching(undos -> plan(statement, undos), run);
  }

  /** For a table whose rows are about to be changed from within a WITH clause. */
  public void expectChangeOf(List<String> table) {
    watching(undos -> planRows(table, undos), () -> table);
  }

  private <T> T watching(Consumer<Map<String, EngineUndo>> planning, Supplier<T> run) {
    Savepoints savepoints = savepoints();
    if (!state.transactions.isExplicit() || (savepoints.isEmpty() && savepoints.engineChanged)) {
      return run.get();
    }
    Map<String, EngineUndo> undos = new HashMap<>();
    planning.accept(undos);
    try {
      state.transactions.reserveEngine(!undos.isEmpty());
      return run.get();
    } catch (LakeException e) {
      if (state.engine.isUsable() || DuckConnection.isAboutOtherDatabases(e)) {
        // It was refused before it began, and so stands in no rollback's way.
        undos.values().removeIf(EngineUndo.None.class::isInstance);
      }
      throw e;
    } finally {
      savepoints.engineChanged |= !undos.isEmpty();
      undos.forEach(savepoints::offer);
    }
  }

  private void plan(ParsedStatement statement, Map<String, EngineUndo> undos) {
    CommandContext command = statement.command().orElse(null);
    if (command != null && changesRows(command)) {
      planRows(Tokens.namesIn(command).get(0), undos);
    } else if (HARMLESS.stream().noneMatch(statement::startsWith)
        && (command == null || !changesNothing(statement, command))) {
      planDefinitions(statement, command, undos);
      // The names that were just looked up are about to change.
      state.forgetTemporaryNames();
    }
  }

  /** Whatever is not known here counts as a change that cannot be undone. */
  private void planDefinitions(
      ParsedStatement statement, @Nullable CommandContext command, Map<String, EngineUndo> undos) {
    boolean createsTemporary =
        has(command, ShellParser.TemporaryContext.class)
            && !has(command, ShellParser.OverloadContext.class);
    // A new name, or a foreign key, reaches a second table.
    if (command == null
        || has(command, ShellParser.RenameRelationContext.class)
        || mentions(statement, ShellLexer.REFERENCES)
        || !(createsTemporary || isAboutRelations(command))) {
      String verb = statement.tokens().get(0).getText().toUpperCase(Locale.ROOT);
      undos.put(
          OTHERS, new EngineUndo.None("a statement outside the lake that starts with " + verb));
      return;
    }
    for (List<String> name : Tokens.namesIn(command)) {
      String last = name.get(name.size() - 1);
      if (createsTemporary && !isTemporary(List.of(last))) {
        undos.put(Names.fold(last), new EngineUndo.Drop(state.engine, last));
      } else if (!createsTemporary || has(command, ShellParser.OrReplaceContext.class)) {
        undos.put(
            createsTemporary || isTemporary(name) ? Names.fold(last) : OTHERS,
            new EngineUndo.None("a change to the definition of " + Names.quote(last)));
      }
    }
  }

  private void planRows(List<String> name, Map<String, EngineUndo> undos) {
    String table = name.get(name.size() - 1);
    // Rows that other sessions share cannot be put back without undoing their changes too.
    if (savepoints().isEmpty() || !isTemporary(name)) {
      undos.put(OTHERS, cannotCopy(table, "which is not a temporary table"));
    } else if (!savepoints().covers(Names.fold(table))) {
      undos.put(Names.fold(table), copy(table));
    }
  }

  private EngineUndo copy(String name) {
    List<String> columns = new ArrayList<>();
    state.engine.forEachRow(
        """
        SELECT table_name, column_name FROM system.main.duckdb_columns() SEMI JOIN system.main.duckdb_tables() USING (table_oid)
        WHERE database_name = 'temp' AND NOT is_generated AND NOT EXISTS (FROM system.main.duckdb_triggers())
          AND NOT EXISTS (FROM system.main.duckdb_constraints() WHERE database_name = 'temp' AND constraint_type = 'FOREIGN KEY')
        ORDER BY column_index ASC
        """,
        row -> {
          if (Names.same(row.getString(1), name)) {
            columns.add(Names.quote(row.getString(2)));
          }
        });
    if (columns.isEmpty()) {
      return cannotCopy(name, "which triggers or foreign keys may tie to other tables");
    }
    String table = "temp.main." + Names.quote(name);
    long rows = state.engine.number("SELECT count(*) FROM " + table);
    if (savepoints().copiedRows + rows > MAX_COPIED_ROWS) {
      return cannotCopy(name, "as savepoints keep copies of at most " + MAX_COPIED_ROWS + " rows");
    }
    Scope scope = state.engine.scope();
    try {
      String copy = scope.materialize("SELECT " + String.join(", ", columns) + " FROM " + table);
      savepoints().copiedRows += rows;
      return new EngineUndo.Rows(state.engine, table, scope, copy, rows);
    } catch (RuntimeException e) {
      scope.close();
      throw e;
    }
  }

  private boolean changesNothing(ParsedStatement statement, CommandContext command) {
    if (command instanceof ShellParser.ExplainContext explain) {
      return !mentions(statement, ShellLexer.ANALYZE)
          || Script.single(Tokens.text(explain.rest(explain.rest().size() - 1))).isQuery();
    }
    if (has(command, ShellParser.IfExistsContext.class) && isAboutRelations(command)) {
      // In a longer name, only the engine knows its nested schemas.
      return Tokens.namesIn(command).stream()
          .allMatch(
              name ->
                  (name.size() < 3 || state.shared.lake(name.get(0)).isPresent())
                      && state.names().findInEngine(name).isEmpty());
    }
    if (command instanceof ShellParser.DropContext drop
        && drop.SCHEMA() == null
        && drop.ifExists() != null) {
      return Tokens.namesIn(drop).stream()
          .allMatch(name -> EngineMacros.drop(state, name, false).isEmpty());
    }
    return (command instanceof ShellParser.CopyContext copy && copy.TO() != null)
        || (command instanceof ShellParser.PragmaContext pragma
            && !SCRIPTS.contains(Names.fold(Tokens.name(pragma.identifier()))));
  }

  private boolean isTemporary(List<String> name) {
    Place place = state.names().findInEngine(name).orElse(null);
    return place != null && Names.same(place.database(), "temp");
  }

  private Savepoints savepoints() {
    return state.transactions.savepoints;
  }

  private static boolean changesRows(CommandContext command) {
    return has(command, ShellParser.TargetContext.class)
        || command instanceof ShellParser.InsertContext
        || (command instanceof ShellParser.CopyContext copy && copy.FROM() != null);
  }

  /** Whether it drops, alters or indexes tables or views. */
  private static boolean isAboutRelations(CommandContext command) {
    return command instanceof ShellParser.CreateIndexContext
        || (command instanceof ShellParser.AlterContext alter && alter.SCHEMA() == null)
        || (command instanceof ShellParser.DropContext drop
            && (drop.kind.getType() == ShellLexer.TABLE || drop.VIEW() != null));
  }

  private static boolean has(
      @Nullable CommandContext command, Class<? extends ParserRuleContext> part) {
    return command != null && command.getRuleContext(part, 0) != null;
  }

  private static boolean mentions(ParsedStatement statement, int keyword) {
    return statement.tokens().stream().anyMatch(token -> token.getType() == keyword);
  }

  private static EngineUndo cannotCopy(String table, String reason) {
    return new EngineUndo.None("a change to %s, %s".formatted(Names.quote(table), reason));
  }
}
