package dev.pintail.sql.internal.command;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Macro;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.query.EngineMacros;
import dev.pintail.sql.internal.query.MacroText;
import dev.pintail.sql.internal.query.Macros;
import dev.pintail.sql.internal.query.Rewrite;
import dev.pintail.sql.internal.query.StoredSql;
import dev.pintail.sql.internal.query.Trees;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.syntax.Tokens;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Optional;

/** CREATE MACRO. */
record CreateMacro(Execution execution) {
  Result run(ShellParser.CreateMacroContext command) {
    LakeName name = execution.created(command.qualifiedName(), command.temporary());
    if (name == null) {
      Place place = execution.placeOfCreated(command.qualifiedName(), command.temporary());
      Rewrite rewrite = execution.rewrite(Rewrite.Purpose.DESCRIBE);
      return EngineMacros.create(rewrite, place, command, execution::passOn);
    }
    Transaction transaction = execution.writing(name);
    boolean returnsTable = command.overload(0).TABLE() != null;
    if (command.overload().stream()
        .anyMatch(overload -> (overload.TABLE() != null) != returnsTable)) {
      throw Execution.invalid("The overloads of a macro must all give tables, or all give values.");
    }
    transaction.definitions().schema(name.name().schema());
    Optional<Macro> existing = name.macroIn(transaction.definitions(), returnsTable);
    if (existing.isPresent() && command.ifNotExists() != null) {
      return Result.NONE;
    }

    Macros.check(execution.rewrite(Rewrite.Purpose.DESCRIBE), name.place(), MacroText.of(command));
    List<Macro.Overload> overloads =
        command.overload().stream().map(overload -> overload(overload, name)).toList();
    if (command.orReplace() != null) {
      existing.ifPresent(transaction.objects()::drop);
    }
    transaction.objects().createMacro(name.name(), returnsTable, overloads);
    return Result.NONE;
  }

  private Macro.Overload overload(ShellParser.OverloadContext overload, LakeName name) {
    List<Macro.Parameter> parameters =
        overload.macroParameter().stream().map(this::parameter).toList();
    Trees trees = execution.trees();
    String body =
        overload.TABLE() == null
            ? trees.printExpression(trees.parseExpression(Tokens.text(overload.item())))
            : trees
                .parse(Tokens.text(overload.tableBody()))
                .map(trees::print)
                .orElseThrow(
                    () ->
                        Execution.invalid("A table macro needs a query whose columns are known."));
    return new Macro.Overload(parameters, StoredSql.notingLake(body, name.attachment().name()));
  }

  private Macro.Parameter parameter(ShellParser.MacroParameterContext parameter) {
    String name = Tokens.name(parameter.identifier());
    Type type = parameter.type() == null ? null : execution.type(parameter.type(), name);
    if (type != null && type.isNested()) {
      throw ErrorCode.UNSUPPORTED.error(
          "A nested type for the parameter \"%s\" is not supported: DuckDB could not open a lake"
              + " that has one. Leave the type out.",
          name);
    }
    return new Macro.Parameter(
        name, type, parameter.item() == null ? null : fallback(Tokens.text(parameter.item())));
  }

  private Macro.Default fallback(String expression) {
    Type own =
        DuckTypes.parse(execution.describe("SELECT " + expression).get(0).getValue())
            .filter(type -> !type.isNested())
            .filter(type -> type.kind() != TypeKind.NULL && type.kind() != TypeKind.VARIANT)
            .orElse(null);
    Trees trees = execution.trees();
    Object value = own == null ? null : execution.evaluate(expression, own);
    return own == null || value == null
        ? Macro.Default.expression(trees.printExpression(trees.parseExpression(expression)))
        : new Macro.Default(ValueText.format(own, value), own);
  }
}
