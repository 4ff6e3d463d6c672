package dev.pintail.sql.internal.function;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.SessionState;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lake's table functions, by name. */
public final class LakeFunctions {
  private record Definition(
      List<Field> columns, Function<Invocation, List<List<@Nullable Object>>> body) {}

  private static final Set<String> CHANGE_FEEDS =
      Set.of("table_insertions", "table_deletions", "table_changes", "changes", "diff");
  private static final List<Field> SUCCESS = RowSet.fields("Success:boolean");
  private static final Map<String, Definition> FUNCTIONS =
      Map.ofEntries(
          define("load", FileTransfers.LOADED, FileTransfers::load),
          define("export", FileTransfers.EXPORTED, FileTransfers::export));

  /** Those of other modules, which are looked for at the first unknown name. */
  private static final class Supplied {
    static final Map<String, Definition> FUNCTIONS =
        ServiceLoader.load(Procedure.class, Procedure.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .collect(
                Collectors.toMap(
                    Procedure::name,
                    procedure ->
                        new Definition(
                            procedure.columns(),
                            invocation -> procedure.run(invocation.call(), invocation.state()))));
  }

  private LakeFunctions() {}

  /** Without the prefix {@code ducklake_}. */
  public static List<String> names() {
    return Stream.of(
            FUNCTIONS.keySet(),
            CHANGE_FEEDS,
            Supplied.FUNCTIONS.keySet(),
            dev.pintail.procedure.Procedures.all().stream()
                .map(dev.pintail.procedure.Procedure::name)
                .collect(Collectors.toSet()))
        .flatMap(Set::stream)
        .sorted()
        .toList();
  }

  static boolean exists(String name) {
    return FUNCTIONS.containsKey(name)
        || isChangeFeed(name)
        || dev.pintail.procedure.Procedures.find(name).isPresent()
        || Supplied.FUNCTIONS.containsKey(name);
  }

  /** Whether the function scans a table, and so is run as part of the query. */
  public static boolean isChangeFeed(String name) {
    return CHANGE_FEEDS.contains(name);
  }

  /** Runs a function or, unless {@code really}, only gives its columns. */
  public static RowSet run(
      FunctionCall call,
      SessionState state,
      boolean really,
      Function<Place, UnaryOperator<String>> sortBinder) {
    dev.pintail.procedure.Procedure procedure =
        dev.pintail.procedure.Procedures.find(call.name()).orElse(null);
    if (procedure != null) {
      List<Field> columns = procedure.columns().isEmpty() ? SUCCESS : procedure.columns();
      if (!really) {
        return new RowSet(columns, List.of());
      }
      Map<String, dev.pintail.procedure.Argument> named = new java.util.LinkedHashMap<>();
      call.arguments().named().forEach((name, value) -> named.put(name, adapt(value)));
      RowSet result =
          new SessionCaller(
                  state,
                  call.lake(),
                  java.util.Objects.requireNonNullElse(
                      call.schema(), dev.pintail.model.Schema.MAIN))
              .run(
                  procedure,
                  new dev.pintail.procedure.Arguments(
                      call.arguments().positional().stream().map(LakeFunctions::adapt).toList(),
                      named));
      if (state.transactions.revision() > 0) {
        // The statement around the call may store its rows.
        state.transactions.expectNestedChange();
      }
      return new RowSet(columns, result.rows());
    }
    Definition definition =
        requireNonNull(
            (FUNCTIONS.containsKey(call.name()) ? FUNCTIONS : Supplied.FUNCTIONS).get(call.name()));
    if (!really) {
      return new RowSet(definition.columns, List.of());
    }
    Supplier<List<List<@Nullable Object>>> body =
        () -> definition.body.apply(new Invocation(call, state, sortBinder));
    // The session's settings are for the user's own SQL, which only an export runs.
    List<List<@Nullable Object>> rows =
        call.name().equals("export") ? body.get() : state.engine.settings().withDefaults(body);
    if (state.transactions.revision() > 0) {
      // The statement around the call may store its rows.
      state.transactions.expectNestedChange();
    }
    return new RowSet(definition.columns, rows);
  }

  private static dev.pintail.procedure.Argument adapt(Argument argument) {
    return new dev.pintail.procedure.Argument() {
      @Override
      public dev.pintail.model.Type type() {
        return argument.type();
      }

      @Override
      public @Nullable Object as(dev.pintail.model.Type type) {
        return argument.as(type);
      }
    };
  }

  private static Map.Entry<String, Definition> define(
      String name, List<Field> columns, Function<Invocation, List<List<@Nullable Object>>> body) {
    return Map.entry(name, new Definition(columns, body));
  }
}
