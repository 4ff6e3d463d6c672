package dev.pintail.sql.internal.command;

import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Tokens;
import org.jspecify.annotations.Nullable;

/** UPDATE, DELETE and TRUNCATE. */
record UpdateAndDelete(Execution execution) {
  Result update(ShellParser.UpdateContext command) {
    return ChangeTarget.find(execution, command.target(), command.returning())
        .map(
            target ->
                Result.changed(
                    target
                        .writer()
                        .update(
                            target,
                            target.assignments(command.assignments()),
                            text(command.sources()),
                            ChangeTarget.expression(command.expression()))))
        .orElseGet(
            () -> new OtherChanges(execution).run(command, command.target().qualifiedName()));
  }

  Result delete(ShellParser.DeleteContext command) {
    return ChangeTarget.find(execution, command.target(), command.returning())
        .map(
            target ->
                Result.changed(
                    target
                        .writer()
                        .delete(
                            target,
                            text(command.sources()),
                            ChangeTarget.expression(command.expression()))))
        .orElseGet(
            () -> new OtherChanges(execution).run(command, command.target().qualifiedName()));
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
