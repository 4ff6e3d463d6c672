package dev.pintail.sql.internal.command;

import dev.pintail.engine.Expression;
import dev.pintail.engine.Merge;
import dev.pintail.engine.TableWriter;
import dev.pintail.engine.query.RowShape;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Map;

/** MERGE, which becomes a {@link Merge} for the engine. */
record MergeCommand(ChangeTarget target, MergeSource source) {
  static Result run(Execution execution, ShellParser.MergeContext command) {
    ChangeTarget found =
        ChangeTarget.find(execution, command.target(), command.returning()).orElse(null);
    if (found == null) {
      return new OtherMerge(execution, command).run();
    }
    TableWriter writer = found.writer();
    MergeSource source = new MergeSource(execution, command);
    ChangeTarget target =
        new ChangeTarget(execution, found.name(), found.givenAlias(), source.withClause);
    Merge merge =
        new Merge(
            Tokens.names(command.nameList()),
            ChangeTarget.expression(command.expression()),
            List.of(),
            command.mergeClause().stream().map(new MergeCommand(target, source)::clause).toList());
    String rowNumber = null;
    if (merge.clauses().stream().map(Merge.Clause::side).distinct().count() > 1) {
      rowNumber = source.rowNumber().orElse(null);
      if (rowNumber == null) {
        source.requireRepeatable(command.expression());
      }
    }
    return Result.changed(writer.merge(target, merge, source.reference, rowNumber));
  }

  private Merge.Clause clause(ShellParser.MergeClauseContext clause) {
    Merge.Side side =
        clause.NOT() == null
            ? Merge.Side.MATCHED
            : clause.SOURCE() != null ? Merge.Side.ONLY_IN_TARGET : Merge.Side.ONLY_IN_SOURCE;
    Expression condition = ChangeTarget.expression(clause.expression());
    ShellParser.MergeActionContext written = clause.mergeAction();
    if (written instanceof ShellParser.MergeInsertContext insert) {
      return new Merge.Clause(side, condition, Merge.Action.INSERT, inserted(insert), null);
    }
    if (written instanceof ShellParser.MergeUpdateContext update) {
      Map<String, Expression> values =
          update.assignments() != null
              ? target.assignments(update.assignments())
              : sourceRow(update.NAME() != null);
      return new Merge.Clause(side, condition, Merge.Action.UPDATE, values, null);
    }
    if (written instanceof ShellParser.MergeErrorContext error) {
      String when = Tokens.text(clause.getStart(), clause.THEN().getSymbol());
      String message =
          "system.main.concat_ws(': ', %s, %s)"
              .formatted(
                  DuckSql.literal("Merge error condition " + when + " ERROR"),
                  error.expression() == null ? "NULL" : Tokens.text(error.expression()));
      return new Merge.Clause(side, condition, Merge.Action.FAIL, null, new Expression(message));
    }
    boolean deletes = written instanceof ShellParser.MergeDeleteContext;
    return new Merge.Clause(
        side, condition, deletes ? Merge.Action.DELETE : Merge.Action.NOTHING, null, null);
  }

  private Map<String, Expression> inserted(ShellParser.MergeInsertContext insert) {
    if (insert.DEFAULT() != null) {
      return Map.of();
    }
    return insert.VALUES() == null
        ? sourceRow(insert.NAME() != null)
        : RowShape.of(target.table(), Tokens.names(insert.nameList()))
            .byName(Execution.values(insert.item().stream().map(Tokens::text).toList()));
  }

  private Map<String, Expression> sourceRow(boolean byName) {
    return RowShape.of(target.table(), byName ? source.columnNames() : List.of())
        .byName(Execution.values(source.values()));
  }
}
