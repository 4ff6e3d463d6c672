package dev.pintail.sql.internal.query;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call of one of a macro's overloads, for which its body is being rewritten. */
final class MacroCall {
  /**
   * A parameter that is always the empty text. DuckDB binds a new macro only until it needs a
   * parameter. By then the caller's common table expressions do not exist, and a column of a view
   * would clash with a parameter of its name.
   */
  static final String LATE = Scope.PREFIX + "late";

  /** Thrown where a body needs the value of a parameter, and the call gives none. */
  static final class Unbound extends RuntimeException {
    Unbound() {
      super("A parameter has no value", null, false, false);
    }
  }

  final Surroundings caller;

  /** By folded name. An argument is missing where the macro is only being checked. */
  private final Map<String, Optional<JsonObject>> arguments = new HashMap<>();

  private final boolean givesTable;

  /** Whether the body should not be bound before it is called. */
  final boolean mayBindLate;

  /** Whether the body has come to use {@link #LATE}. */
  boolean bindsLate;

  MacroCall(
      Trees trees,
      boolean givesTable,
      MacroText.Overload overload,
      @Nullable JsonObject call,
      Surroundings caller) {
    this.givesTable = givesTable;
    this.mayBindLate = call != null;
    this.caller = caller;
    List<JsonObject> given = call == null ? List.of() : Trees.objects(call, "arguments");
    for (int i = 0; i < overload.parameters().size(); i++) {
      MacroText.Parameter parameter = overload.parameters().get(i);
      Optional<JsonObject> argument =
          (i < given.size() && Trees.text(given.get(i), "name").isEmpty()
                  ? Optional.of(given.get(i))
                  : given.stream()
                      .filter(named -> Names.same(Trees.text(named, "name"), parameter.name()))
                      .findFirst())
              .map(found -> found.getAsJsonObject("expression"));
      if (argument.isEmpty() && call != null && parameter.fallback() != null) {
        argument = Optional.of(trees.parseExpression(parameter.fallback()));
      }
      arguments.put(Names.fold(parameter.name()), argument);
    }
  }

  /**
   * The same as {@link #withArguments}, or the expression itself if the macro is only being
   * checked.
   */
  JsonObject withKnownArguments(JsonObject expression) {
    try {
      return givesTable ? withArguments(expression) : expression;
    } catch (Unbound checkedOnly) {
      return expression;
    }
  }

  /** A copy of an expression of the body, with the call's arguments in place of parameters. */
  JsonObject withArguments(JsonObject expression) {
    JsonObject copy = expression.deepCopy();
    for (JsonObject use : Trees.find(copy, this::isParameter)) {
      JsonObject argument =
          requireNonNull(arguments.get(Names.fold(Trees.columnNames(use).get(0))))
              .orElseThrow(Unbound::new);
      MacroCall outer = caller.macro();
      Trees.overwrite(use, outer == null ? argument.deepCopy() : outer.withArguments(argument));
    }
    return copy;
  }

  private boolean isParameter(JsonObject node) {
    List<String> name = Trees.columnNames(node);
    return name.size() == 1 && arguments.containsKey(Names.fold(name.get(0)));
  }
}
