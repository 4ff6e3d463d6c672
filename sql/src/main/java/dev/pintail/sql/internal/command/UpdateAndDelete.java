package dev.pintail.sql.internal.command;

import dev.pintail.engine.Expression;
import dev.pintail.engine.TableWriter;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** UPDATE, DELETE and TRUNCATE. */
record UpdateAndDelete(Execution execution) {
  Result update(ShellParser.UpdateContext command) {
    ChangeTarget target =
        ChangeTarget.find(execution, command.target(), command.returning()).orElse(null);
    if (target == null) {
      return new OtherChanges(execution).run(command, command.target().qualifiedName());
    }
    TableWriter writer = target.writer();
    Map<String, Expression> values = target.assignments(command.assignments());
    Expression condition = ChangeTarget.expression(command.expression());
    return Result.changed(writer.update(target, values, text(command.sources()), condition));
  }

  Result delete(ShellParser.DeleteContext command) {
    ChangeTarget target =
        ChangeTarget.find(execution, command.target(), command.returning()).orElse(null);
    if (target == null) {
      return new OtherChanges(execution).run(command, command.target().qualifiedName());
    }
    Expression condition = ChangeTarget.expression(command.expression());
    return Result.changed(target.writer().delete(target, text(command.sources()), condition));
  }

  Result truncate(ShellParser.TruncateContext command) {
    return ChangeTarget.find(execution, command.target(), null)
        .map(target -> Result.changed(target.writer().delete(target, null, null)))
        .orElseGet(execution::passOn);
  }

  private static @Nullable String text(ShellParser.@Nullable SourcesContext sources) {
    return sources == null ? null : Tokens.text(sources);
  }
}
