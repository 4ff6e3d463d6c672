package dev.pintail.sql.internal.command;

import dev.pintail.MetadataTables;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.RowSet;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.Optional;

/**
 * INSERT, UPDATE and DELETE on a table that is not a lake's: one of DuckDB's, which may read lakes,
 * or one of a catalog's.
 */
record OtherChanges(Execution execution) {
  private static final String BEFORE = "WITH " + Scope.PREFIX + "change AS (";
  private static final String AFTER = ") SELECT * FROM " + Scope.PREFIX + "change";

  Result run(ShellParser.CommandContext command, ShellParser.QualifiedNameContext target) {
    Optional<LakeName> metadata = execution.state().names().findMetadataTable(Tokens.names(target));
    if (metadata.isPresent()) {
      return changeMetadata(command, target, metadata.get());
    }
    VariantCasts casts = new VariantCasts(execution, command, target);
    return execution.passOn(
        rewritten(
            casts.isEmpty()
                ? execution.statement().sql()
                : execution.statement().withClause() + casts.text(command)));
  }

  /** DuckDB has a syntax tree for a change only where it is part of a query. */
  private String rewritten(String change) {
    if (execution.statement().literalInsert().isPresent()) {
      return change;
    }
    String query = execution.rewrite().query(BEFORE + change + "\n" + AFTER);
    return query.substring(BEFORE.length(), query.length() - AFTER.length());
  }

  /** The statement changes a copy of the table, and the difference goes to the catalog at once. */
  private Result changeMetadata(
      ShellParser.CommandContext command, ShellParser.QualifiedNameContext target, LakeName table) {
    execution.writing(table);
    if (execution.state().transactions.isExplicit()) {
      throw ErrorCode.UNSUPPORTED.error(
          "Changing a metadata table within a transaction is not supported, as it could not be"
              + " rolled back.");
    }
    MetadataTables tables = table.attachment().lake().metadataTables();
    String name = table.name().name();
    RowSet before = tables.read(name);
    String copy = execution.scope().materialize(execution.scope().select(before));
    boolean aliased =
        !(target.getParent() instanceof ShellParser.TargetContext written)
            || written.identifier() != null;
    Result result =
        execution.passOn(
            rewritten(
                execution.statement().withClause()
                    + Tokens.splice(command, target, aliased ? copy : copy + " AS " + name)));
    tables.replace(
        name,
        before,
        new RowSet(before.fields(), execution.engine().rows(before.fields(), "FROM " + copy)));
    return result;
  }
}
