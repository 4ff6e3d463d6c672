package dev.pintail.sql.internal.command;

import dev.pintail.engine.internal.write.RowChanges;
import dev.pintail.model.Column;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** UPDATE, DELETE and TRUNCATE. */
record UpdateAndDelete(Execution execution) {
  Result update(ShellParser.UpdateContext command) {
    LakeName name = execution.existing(command.target().qualifiedName(), false).orElse(null);
    if (name == null) {
      return new OtherChanges(execution).run(command, command.target().qualifiedName());
    }
    ChangeTarget target =
        new ChangeTarget(execution, name, command.target().identifier(), command.returning());
    return update(
        target, target.assignments(command.assignments()), command.sources(), command.expression());
  }

  void setToDefault(LakeName name, Column column) {
    update(
            new ChangeTarget(execution, name, null, null),
            Map.of(column.id(), "DEFAULT"),
            null,
            null)
        .close();
  }

  private Result update(
      ChangeTarget target,
      Map<Long, String> assignments,
      ShellParser.@Nullable SourcesContext sources,
      ShellParser.@Nullable ExpressionContext condition) {
    // If a row matches several times, one match wins.
    String distinct = sources == null ? "" : "DISTINCT ON (" + target.identity() + ") ";
    return target.apply(
        "%sSELECT %s%s, %s%s"
            .formatted(
                execution.statement().withClause(),
                distinct,
                target.identity(),
                target.selectList(target.updated(assignments)),
                from(target, sources, condition)),
        RowChanges::update);
  }

  Result delete(ShellParser.DeleteContext command) {
    LakeName name = execution.existing(command.target().qualifiedName(), false).orElse(null);
    if (name == null) {
      return new OtherChanges(execution).run(command, command.target().qualifiedName());
    }
    ChangeTarget target =
        new ChangeTarget(execution, name, command.target().identifier(), command.returning());
    return target.apply(
        execution.statement().withClause()
            + "SELECT "
            + target.identity()
            + from(target, command.sources(), command.expression()),
        RowChanges::delete);
  }

  Result truncate(ShellParser.TruncateContext command) {
    LakeName name = execution.existing(command.target().qualifiedName(), false).orElse(null);
    if (name == null) {
      return execution.passOn();
    }
    ChangeTarget target = new ChangeTarget(execution, name, null, null);
    return target.apply(
        "SELECT " + target.identity() + from(target, null, null), RowChanges::delete);
  }

  private static String from(
      ChangeTarget target,
      ShellParser.@Nullable SourcesContext sources,
      ShellParser.@Nullable ExpressionContext condition) {
    return " FROM "
        + target.reference()
        + (sources == null ? "" : ", " + Tokens.text(sources))
        + (condition == null ? "" : " WHERE (" + Tokens.text(condition) + ")");
  }
}
