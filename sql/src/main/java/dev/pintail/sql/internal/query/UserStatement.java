package dev.pintail.sql.internal.query;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.grammar.ShellLexer;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.syntax.ParsedStatement;
import java.util.function.Supplier;

/**
 * What surrounds every statement of a user's: its macros are kept apart, and its errors are
 * explained.
 */
public final class UserStatement {
  private UserStatement() {}

  public static <T> T run(
      SessionState state, Scope scope, ParsedStatement statement, Supplier<T> work) {
    try {
      BuiltIns.protect(state, statement);
      int lakes = state.shared.attachments().size();
      T result = work.get();
      if (lakes == state.shared.attachments().size() && bringsObjects(statement)) {
        state.shared.mayHaveViewsOverLakes = true;
        EngineMacros.survey(state);
      }
      return result;
    } catch (LakeException e) {
      throw new StatementErrors(state, scope, statement).explain(e);
    }
  }

  /** Whether it may have given DuckDB views and macros that we have not seen being created. */
  private static boolean bringsObjects(ParsedStatement statement) {
    if (statement.isQuery() || statement.literalInsert().isPresent()) {
      return false;
    }
    ShellParser.CommandContext command = statement.command().orElse(null);
    return command == null
        || command instanceof ShellParser.AttachContext
        || command instanceof ShellParser.ImportDatabaseContext
        || command instanceof ShellParser.CopyDatabaseContext
        || (command instanceof ShellParser.ExplainContext explain
            && explain.rest(explain.rest().size() - 1).getStart().getType() == ShellLexer.CREATE);
  }
}
