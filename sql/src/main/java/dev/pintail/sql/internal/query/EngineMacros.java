package dev.pintail.sql.internal.query;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.NameResolver;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.syntax.Script;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.antlr.v4.runtime.Token;

/**
 * The macros that DuckDB holds: temporary ones, and those of {@code memory} or an attached file.
 *
 * <p>DuckDB cannot bind a body that reads a lake, so it gets a stand-in that quotes the user's
 * statement, and so still looks after scope, DROP and rollback. A macro that is named like a
 * built-in gets a stand-in too, under another name, so that no SQL of ours can meet it.
 */
public final class EngineMacros {
  /** What a macro that is named like a built-in has before its name. */
  private static final String HIDDEN = Scope.PREFIX + "macro_";

  private static final String NOTICE = "Only Pintail can run this macro, which reads a lake: ";

  /** A macro as DuckDB lists it, under the name that it has there. */
  private record Listed(long oid, Place place, MacroText macro) {
    boolean isIn(Place other) {
      return place.folded().equals(other.folded());
    }

    /** The user's macro, if this is a stand-in. */
    Optional<MacroText> quoted() {
      return quotedStatement(macro.overloads().get(0).body()).map(MacroText::of);
    }
  }

  private EngineMacros() {}

  /** Creates a macro outside any lake. {@code run} gives a statement to DuckDB. */
  public static Result create(
      Rewrite rewrite,
      Place place,
      ShellParser.CreateMacroContext command,
      Function<String, Result> run) {
    SessionState state = rewrite.state;
    MacroText macro = MacroText.of(command);
    Macros.Found found = new Macros.Found(place, macro, false);
    boolean readsLake =
        !Macros.rewritten(rewrite, found, null, Surroundings.of(state)).equals(macro);
    boolean isBuiltIn = rewrite.trees.isBuiltIn(macro.name());
    // DuckDB itself will open a file, and must find the macro there.
    boolean hides = isBuiltIn && !isInFile(state, place);
    objects(state).note(rewrite.trees, macro);
    if (isBuiltIn && !hides) {
      objects(state).hidingBuiltIns.add(place);
    }
    if (readsLake || hides) {
      Macros.check(rewrite, place, macro);
      Token name = command.qualifiedName().getStop();
      String head = Tokens.text(command.getStart(), name);
      return run.apply(
          head.substring(0, head.length() - name.getText().length())
              + standIn(macro, hides, Tokens.text(command)));
    }
    Result result = run.apply(Tokens.text(command));
    if (macro.overloads().stream()
        .flatMap(overload -> overload.parameters().stream())
        .anyMatch(parameter -> parameter.fallback() != null)) {
      for (Listed listed : list(state, macro.name())) {
        if (listed.isIn(place) && listed.macro.returnsTable() == macro.returnsTable()) {
          objects(state).withDefaults.asMap().putIfAbsent(listed.oid, macro);
        }
      }
    }
    return result;
  }

  /** The statement that drops the macro of this name; empty unless it is one of DuckDB's. */
  public static Optional<String> drop(
      SessionState state, List<String> path, boolean onlyTableMacro) {
    String name = path.get(path.size() - 1);
    List<Listed> macros = objects(state).mayHave(name) ? list(state, name) : List.of();
    for (boolean returnsTable : onlyTableMacro ? List.of(true) : List.of(false, true)) {
      Optional<Place> inLake = state.names().findMacro(path, returnsTable).map(LakeName::place);
      Optional<Listed> found = first(macros, path, returnsTable, state.names(), inLake);
      if (found.isPresent() || inLake.isPresent()) {
        return found.map(EngineMacros::dropping);
      }
    }
    return Optional.empty();
  }

  /** Takes note of the macros that have come with a database. */
  static void survey(SessionState state) {
    Trees trees = new Trees(state.engine);
    for (Listed listed : list(state, "")) {
      MacroText macro = asWritten(state, listed);
      objects(state).note(trees, macro);
      if (listed.macro.name().equals(macro.name()) && trees.isBuiltIn(macro.name())) {
        if (listed.place.database().equals("temp")) {
          // Nothing can be searched before the temporary schema.
          String statement = "CREATE TEMP MACRO " + Names.quote(macro.name()) + macro.definition();
          state.engine.execute("CREATE OR REPLACE TEMP MACRO " + standIn(macro, true, statement));
          state.engine.execute(dropping(listed));
        } else {
          objects(state).hidingBuiltIns.add(listed.place);
        }
      }
    }
  }

  /** The macros that have stand-ins, as their users wrote them, by the stand-in's oid. */
  static Map<Long, Macros.Found> behindStandIns(SessionState state) {
    Map<Long, Macros.Found> macros = new LinkedHashMap<>();
    for (Listed listed : objects(state).isEmpty() ? List.<Listed>of() : list(state, "")) {
      listed
          .quoted()
          .ifPresent(own -> macros.put(listed.oid, new Macros.Found(listed.place, own, true)));
    }
    return macros;
  }

  /** The end of the statement that creates a stand-in, from its name on. */
  private static String standIn(MacroText macro, boolean hides, String statement) {
    return "%s() AS %ssystem.main.error(%s)"
        .formatted(
            Names.quote((hides ? HIDDEN : "") + macro.name()),
            macro.returnsTable() ? "TABLE SELECT " : "",
            DuckSql.literal(NOTICE + statement));
  }

  private static String dropping(Listed listed) {
    return "DROP MACRO "
        + (listed.macro.returnsTable() ? "TABLE " : "")
        + listed.place.sql(listed.macro.name());
  }

  /**
   * The macro that comes before the place where a lake has one. Empty too if DuckDB needs no help.
   */
  static Optional<Macros.Found> find(
      Rewrite rewrite,
      List<String> path,
      boolean returnsTable,
      Surroundings around,
      Optional<Place> inLake) {
    SessionState state = rewrite.state;
    String name = path.get(path.size() - 1);
    Predicate<String> isOurs =
        called -> ScalarCalls.isOurs(called) || isInALake(state, around, called);
    if (!objects(state).mayHave(name)
        || (around.author() == Surroundings.Author.USER
            && !objects(state).mayNeedUs(name, isOurs))) {
      return Optional.empty();
    }
    List<Listed> macros = rewrite.once("macros " + Names.fold(name), () -> list(state, name));
    Listed listed = first(macros, path, returnsTable, around.names(), inLake).orElse(null);
    if (listed == null) {
      return Optional.empty();
    }
    boolean needsCopy = listed.quoted().isPresent() || rewrite.trees.isBuiltIn(name);
    return Optional.of(new Macros.Found(listed.place, asWritten(state, listed), needsCopy));
  }

  /** The user's statement, if the text is that of a stand-in. */
  public static Optional<ShellParser.CreateMacroContext> quotedStatement(String body) {
    return Tokens.of(body).stream()
        .filter(token -> token.getType() == ShellLexer.STRING)
        .map(Tokens::value)
        .filter(text -> text.startsWith(NOTICE))
        .findFirst()
        .flatMap(text -> Script.single(text.substring(NOTICE.length())).command())
        .filter(ShellParser.CreateMacroContext.class::isInstance)
        .map(ShellParser.CreateMacroContext.class::cast);
  }

  private static Optional<Listed> first(
      List<Listed> macros,
      List<String> path,
      boolean returnsTable,
      NameResolver names,
      Optional<Place> inLake) {
    return names.placesWithTemporary(path).stream()
        .takeWhile(place -> !inLake.equals(Optional.of(names.asAttached(place))))
        .flatMap(place -> macros.stream().filter(listed -> listed.isIn(place)))
        .filter(listed -> listed.macro.returnsTable() == returnsTable)
        .findFirst();
  }

  private static MacroText asWritten(SessionState state, Listed listed) {
    MacroText withDefaults = objects(state).withDefaults.getIfPresent(listed.oid);
    return listed.quoted().orElse(requireNonNullElse(withDefaults, listed.macro));
  }

  /** The macros of this name, hidden or not, that the session can see; all for an empty name. */
  private static List<Listed> list(SessionState state, String name) {
    Map<Long, Listed> macros = new LinkedHashMap<>();
    state.engine.forEachRow(
        """
        SELECT function_oid, database_name, schema_name, function_name, function_type = 'table_macro', macro_definition, parameters, parameter_types
        FROM system.main.duckdb_functions() WHERE NOT internal AND macro_definition IS NOT NULL
        """,
        row -> {
          String listedName = row.getString(4);
          if (name.isEmpty()
              || Names.same(listedName, name)
              || Names.same(listedName, HIDDEN + name)) {
            Object[] names = (Object[]) row.getArray(7).getArray();
            Object[] types = (Object[]) row.getArray(8).getArray();
            List<MacroText.Parameter> parameters = new ArrayList<>();
            for (int i = 0; i < names.length; i++) {
              parameters.add(new MacroText.Parameter((String) names[i], (String) types[i], null));
            }
            long oid = row.getLong(1);
            Place place = new Place(row.getString(2), row.getString(3));
            MacroText first = new MacroText(listedName, row.getBoolean(5), new ArrayList<>());
            MacroText macro =
                macros.computeIfAbsent(oid, unused -> new Listed(oid, place, first)).macro;
            macro.overloads().add(new MacroText.Overload(parameters, row.getString(6)));
          }
        });
    return List.copyOf(macros.values());
  }

  private static boolean isInALake(SessionState state, Surroundings around, String name) {
    return state.shared.attachments().stream()
        .flatMap(lake -> around.readers().apply(lake).definitions().macros().stream())
        .anyMatch(macro -> Names.same(macro.name(), name));
  }

  private static boolean isInFile(SessionState state, Place place) {
    return state.engine.text(
            "SELECT path FROM system.main.duckdb_databases() WHERE system.main.lower(database_name)"
                + " = system.main.lower(?)",
            place.database())
        != null;
  }

  private static EngineObjects objects(SessionState state) {
    return state.shared.engineObjects;
  }
}
