package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Macro;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A macro as SQL, whether a lake or DuckDB holds it. */
public record MacroText(String name, boolean returnsTable, List<Overload> overloads) {
  /** One body, for one list of parameters. */
  public record Overload(List<Parameter> parameters, String body) {}

  /** A parameter, with the SQL of its type and its default. */
  public record Parameter(String name, @Nullable String type, @Nullable String fallback) {
    String sql() {
      return Names.quote(name)
          + (type == null ? "" : " " + type)
          + (fallback == null ? "" : " := " + fallback);
    }
  }

  static MacroText of(Macro macro) {
    List<Overload> overloads = new ArrayList<>();
    for (Macro.Overload overload : macro.overloads()) {
      overloads.add(
          new Overload(overload.parameters().stream().map(MacroText::of).toList(), overload.sql()));
    }
    return new MacroText(macro.name(), macro.returnsTable(), overloads);
  }

  public static MacroText of(ShellParser.CreateMacroContext command) {
    List<Overload> overloads = new ArrayList<>();
    for (ShellParser.OverloadContext overload : command.overload()) {
      String body = Tokens.text(overload.TABLE() == null ? overload.item() : overload.tableBody());
      overloads.add(
          new Overload(overload.macroParameter().stream().map(MacroText::of).toList(), body));
    }
    String name = Tokens.value(command.qualifiedName().getStop());
    return new MacroText(name, command.overload(0).TABLE() != null, overloads);
  }

  private static Parameter of(Macro.Parameter parameter) {
    return new Parameter(
        parameter.name(),
        parameter.type() == null ? null : parameter.type().sql(),
        parameter.defaultValue() == null ? null : parameter.defaultValue().sql());
  }

  private static Parameter of(ShellParser.MacroParameterContext parameter) {
    return new Parameter(
        Tokens.name(parameter.identifier()),
        parameter.type() == null ? null : Tokens.text(parameter.type()),
        parameter.item() == null ? null : Tokens.text(parameter.item()));
  }

  MacroText with(UnaryOperator<Overload> change) {
    return new MacroText(name, returnsTable, overloads.stream().map(change).toList());
  }

  MacroText withBodies(UnaryOperator<String> change) {
    return with(overload -> new Overload(overload.parameters, change.apply(overload.body)));
  }

  /** What follows the name in CREATE MACRO. */
  String definition() {
    return overloads.stream()
        .map(
            overload ->
                overload.parameters.stream().map(Parameter::sql).collect(joining(", ", "(", ")"))
                    + (returnsTable ? " AS TABLE (" : " AS (")
                    + overload.body
                    + "\n)")
        .collect(joining(", "));
  }

  /** An overload's body as a query. */
  String query(Overload overload) {
    return returnsTable ? overload.body : "SELECT (" + overload.body + "\n)";
  }
}
