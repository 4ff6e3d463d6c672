package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.query.EngineViews;
import dev.pintail.sql.internal.query.Macros;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.query.StoredSql;
import dev.pintail.sql.internal.session.Attachment;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.syntax.Tokens;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * COPY FROM DATABASE, into or out of a lake. It reads the source's catalog functions, and runs
 * ordinary statements in one transaction.
 */
record CopyDatabase(Execution execution, Commands commands, String source, String target) {
  private record Named(String schema, String name, @Nullable String comment) {
    String in(String database) {
      return new Place(database, schema).sql(name);
    }
  }

  /** A column, with its part of CREATE TABLE. */
  private record ListedColumn(String name, String definition, @Nullable String comment) {}

  static Result run(
      Execution execution, Commands commands, ShellParser.CopyDatabaseContext command) {
    SessionState state = execution.state();
    String source = Tokens.name(command.identifier(0));
    String target = Tokens.name(command.identifier(1));
    if (state.shared.lake(source).isEmpty() && state.shared.lake(target).isEmpty()) {
      return execution.passOnDdl();
    }
    if (Names.same(source, target)) {
      throw Execution.invalid("A database cannot be copied to itself.");
    }
    for (String database : List.of(source, target)) {
      if (!state.engineHasDatabase(database)) {
        throw Execution.invalid("Database \"%s\" does not exist.".formatted(database));
      }
    }
    state.transactions.joinEngine();
    CopyDatabase copy = new CopyDatabase(execution, commands, source, target);
    List<Named> tables =
        copy.list(
            "SELECT schema_name, table_name, comment FROM duckdb_tables() WHERE %s ORDER BY"
                + " table_oid ASC",
            CopyDatabase::named);
    if (command.part == null || command.part.getType() == ShellLexer.SCHEMA) {
      // The names in views and macros must find the copies, and not the source's objects.
      new SearchPaths(state).within(target, () -> copy.definitions(tables));
    }
    if (command.part == null || command.part.getType() == ShellLexer.DATA) {
      for (Named table : tables) {
        commands.run("INSERT INTO " + table.in(target) + " BY NAME FROM " + table.in(source));
      }
    }
    return Result.NONE;
  }

  private void definitions(List<Named> tables) {
    list(
        "SELECT table_name, constraint_type FROM duckdb_constraints() WHERE %s AND constraint_type"
            + " <> 'NOT NULL'",
        row -> {
          throw Execution.unsupported(
              "The %s constraint of table \"%s\"".formatted(row.getString(2), row.getString(1)));
        });
    list("SELECT sql FROM duckdb_tables() WHERE %s", row -> row.getString(1))
        .forEach(Collations::refuseIn);
    String schemas = "SELECT schema_name FROM duckdb_schemas() WHERE %s ORDER BY oid ASC";
    for (Place schema : list(schemas, row -> new Place(target, row.getString(1)))) {
      commands.run("CREATE SCHEMA IF NOT EXISTS " + schema.sql());
    }
    // Defaults may use macros, and macros may use tables and views.
    List<Runnable> waiting = new ArrayList<>(createInAnyOrder(macros()));
    Map<String, List<ListedColumn>> columnsByTable = new HashMap<>();
    list(
        "SELECT schema_name, table_name, column_name, data_type, is_nullable, column_default,"
            + " comment, is_generated FROM duckdb_columns() WHERE %s ORDER BY column_index ASC",
        row ->
            columnsByTable
                .computeIfAbsent(named(row).in(target), unused -> new ArrayList<>())
                .add(column(row)));
    for (Named table : tables) {
      String name = table.in(target);
      List<ListedColumn> columns = columnsByTable.getOrDefault(name, List.of());
      String list = columns.stream().map(ListedColumn::definition).collect(joining(", "));
      commands.run("CREATE TABLE %s (%s)".formatted(name, list));
      comment("TABLE " + name, table.comment);
      columns.forEach(column -> comment("COLUMN " + name + "." + column.name, column.comment));
    }
    waiting.addAll(views());
    // Running one of those that are left reports what it misses.
    createInAnyOrder(waiting).forEach(Runnable::run);
  }

  private List<Runnable> macros() {
    Optional<Attachment> lake = execution.state().shared.lake(source);
    if (lake.isPresent()) {
      Definitions definitions = execution.state().transactions.of(lake.get()).definitions();
      return definitions.macros().stream()
          .map(
              macro ->
                  macroCreation(
                      definitions.schemaName(macro.schemaId()),
                      macro.name(),
                      Macros.definition(macro, this::retargeted)))
          .toList();
    }
    if (list("SELECT 1 FROM duckdb_functions() WHERE %s AND NOT internal", row -> 1).isEmpty()) {
      return List.of();
    }
    return ExportedMacros.of(execution.engine(), source).stream()
        .map(macro -> macroCreation(macro.schema(), macro.name(), retargeted(macro.definition())))
        .toList();
  }

  private Runnable macroCreation(String schema, String name, String definition) {
    return () -> commands.run("CREATE MACRO " + new Place(target, schema).sql(name) + definition);
  }

  private List<Runnable> views() {
    return list(
        "SELECT schema_name, view_name, comment, sql FROM duckdb_views() WHERE %s AND NOT internal"
            + " ORDER BY view_oid ASC",
        row -> viewCreation(named(row), row.getString(4)));
  }

  private Runnable viewCreation(Named view, String createSql) {
    EngineViews.Definition definition =
        EngineViews.parse(new Place(source, view.schema), createSql)
            .orElseThrow(
                () -> Execution.unsupported("The definition of view \"" + view.name + "\""));
    return () -> {
      commands.run(
          "CREATE VIEW %s%s AS %s"
              .formatted(view.in(target), definition.columnList(), retargeted(definition.query())));
      comment("VIEW " + view.in(target), view.comment);
    };
  }

  /**
   * An object can be created only after those that it uses, so this goes round until no more can
   * be.
   *
   * @return those that still miss something
   */
  private static List<Runnable> createInAnyOrder(List<Runnable> creations) {
    List<Runnable> waiting = creations.stream().filter(creation -> !succeeds(creation)).toList();
    return waiting.size() == creations.size() ? waiting : createInAnyOrder(waiting);
  }

  private static boolean succeeds(Runnable creation) {
    try {
      creation.run();
      return true;
    } catch (LakeException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return false;
    }
  }

  private void comment(String object, @Nullable String comment) {
    if (comment != null) {
      commands.run("COMMENT ON " + object + " IS " + DuckSql.literal(comment));
    }
  }

  private String retargeted(String sql) {
    return StoredSql.renameDatabase(sql, source, Names.quote(target));
  }

  /** The query's {@code %s} becomes the condition that a row is about the source. */
  private <T> List<T> list(String query, DuckConnection.RowReader<T> reader) {
    String isSource = "lower(database_name) = lower(" + DuckSql.literal(source) + ")";
    String own = Rewrite.own(query.replace("%s", isSource));
    return execution.engine().query(execution.rewrite().query(own), reader);
  }

  private static Named named(ResultSet row) throws SQLException {
    return new Named(row.getString(1), row.getString(2), row.getString(3));
  }

  private static ListedColumn column(ResultSet row) throws SQLException {
    String name = Names.quote(String.valueOf(row.getString(3)));
    String fallback =
        row.getString(6) == null || row.getBoolean(8) ? "" : " DEFAULT (" + row.getString(6) + ")";
    String constraints = fallback + (row.getBoolean(5) ? "" : " NOT NULL");
    return new ListedColumn(name, name + " " + row.getString(4) + constraints, row.getString(7));
  }
}
