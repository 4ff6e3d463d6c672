package dev.pintail.procedure;

import dev.pintail.Lake;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.TableName;
import dev.pintail.transaction.Transaction;
import java.util.Optional;

/** One run of a procedure, whose arguments have been checked against its parameters. */
public record Call(Caller caller, Arguments arguments) {
  public Lake lake() {
    return caller.lake();
  }

  public Transaction transaction() {
    return caller.transaction();
  }

  public JobRunner runner() {
    return caller.runner();
  }

  /** The table that the parameters {@code table} and {@code schema} name. */
  public TableName tableName() {
    return findTableName().orElseThrow();
  }

  /** The same for a table that may be left out. The parameter may also be {@code table_name}. */
  public Optional<TableName> findTableName() {
    return arguments
        .text("table")
        .or(() -> arguments.text("table_name"))
        .map(name -> new TableName(arguments.text("schema").orElseGet(caller::schema), name));
  }

  public boolean isDryRun() {
    return arguments.flag("dry_run", false);
  }
}
