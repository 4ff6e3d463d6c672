package dev.pintail.sql.command;

import dev.pintail.engine.duckdb.RowChanges;
import dev.pintail.sql.grammar.ShellParser;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.Result;
import dev.pintail.sql.syntax.Tokens;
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
    // If a row matches several times, one match wins.
    String distinct = command.sources() == null ? "" : "DISTINCT ON (" + target.identity() + ") ";
    String values = target.selectList(target.updated(target.assignments(command.assignments())));
    return target.apply(
        "SELECT "
            + distinct
            + target.identity()
            + ", "
            + values
            + from(target, command.sources(), command.expression()),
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
        "SELECT " + target.identity() + from(target, command.sources(), command.expression()),
        RowChanges::delete);
  }

  Result truncate(ShellParser.TruncateContext command) {
    LakeName name = execution.existing(command.qualifiedName(), false).orElse(null);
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
