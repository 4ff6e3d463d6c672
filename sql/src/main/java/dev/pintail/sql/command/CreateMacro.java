package dev.pintail.sql.command;

import dev.pintail.engine.duckdb.DuckTypes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Macro;
import dev.pintail.model.Type;
import dev.pintail.model.ValueText;
import dev.pintail.sql.grammar.ShellParser;
import dev.pintail.sql.query.EngineMacros;
import dev.pintail.sql.query.Macros;
import dev.pintail.sql.query.Rewrite;
import dev.pintail.sql.query.Trees;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.Place;
import dev.pintail.sql.session.Result;
import dev.pintail.sql.syntax.Tokens;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Optional;

/** CREATE MACRO. */
record CreateMacro(Execution execution) {
  Result run(ShellParser.CreateMacroContext command) {
    LakeName name = execution.created(command.qualifiedName(), command.temporary());
    if (name == null) {
      Place place = execution.placeOfCreated(command.qualifiedName(), command.temporary());
      Rewrite rewrite = new Rewrite(execution.state(), execution.scope(), Rewrite.Purpose.DESCRIBE);
      return execution.passOn(
          EngineMacros.standIn(rewrite, place, command).orElse(execution.statement().sql()));
    }
    Transaction transaction = execution.writing(name);
    boolean returnsTable = command.overload(0).TABLE() != null;
    if (command.overload().stream()
        .anyMatch(overload -> (overload.TABLE() != null) != returnsTable)) {
      throw Execution.invalid("The overloads of a macro must all give tables, or all give values.");
    }
    Optional<Macro> existing =
        transaction
            .definitions()
            .findMacro(
                transaction.definitions().schema(name.name().schema()).id(),
                name.name().name(),
                returnsTable);
    if (existing.isPresent() && command.ifNotExists() != null) {
      return Result.NONE;
    }
    List<Macro.Overload> overloads =
        command.overload().stream()
            .map(
                overload ->
                    new Macro.Overload(
                        overload.macroParameter().stream().map(this::parameter).toList(),
                        body(overload)))
            .toList();

    Macros.check(
        new Rewrite(execution.state(), execution.scope(), Rewrite.Purpose.DESCRIBE),
        name.place(),
        new Macro(0, 0, name.name().name(), returnsTable, overloads));
    if (command.orReplace() != null) {
      existing.ifPresent(transaction.objects()::drop);
    }
    transaction.objects().createMacro(name.name(), returnsTable, overloads);
    return Result.NONE;
  }

  private String body(ShellParser.OverloadContext overload) {
    Trees trees = execution.trees();
    if (overload.TABLE() == null) {
      return trees.printExpression(trees.parseExpression(Tokens.text(overload.item())));
    }
    return trees.print(
        trees
            .parse(Tokens.text(overload.tableBody()))
            .orElseThrow(
                () -> Execution.invalid("A table macro needs a query whose columns are known.")));
  }

  private Macro.Parameter parameter(ShellParser.MacroParameterContext parameter) {
    String name = Tokens.name(parameter.identifier());
    Type type =
        parameter.type() == null ? null : scalar(execution.type(parameter.type(), name), name);
    if (parameter.item() == null) {
      return new Macro.Parameter(name, type, null);
    }
    String expression = Tokens.text(parameter.item());
    Type own =
        scalar(
            DuckTypes.require(execution.describe("SELECT " + expression).get(0).getValue(), name),
            name);
    Object value = execution.evaluate(expression, own);
    if (value == null) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "NULL as the default of \"%s\" is not supported: a lake stores it as no default."
              .formatted(name));
    }
    return new Macro.Parameter(name, type, new Macro.Default(ValueText.format(own, value), own));
  }

  private static Type scalar(Type type, String parameter) {
    if (type.isNested()) {
      throw Execution.unsupported("A nested type for the parameter \"" + parameter + "\"");
    }
    return type;
  }
}
