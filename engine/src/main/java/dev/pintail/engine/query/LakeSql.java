package dev.pintail.engine.query;

import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.model.Filter;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.scan.LakeReader;
import dev.pintail.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * Turns the SQL that a lake stores into SQL that the engine runs, valid while a scope is open. The
 * SQL layer supplies one that knows the lake's macros and views.
 */
public interface LakeSql {
  /** Leaves expressions as they are, and reads tables only. */
  LakeSql PLAIN = (scope, schema, expression) -> expression;

  /** A sort key or a default of a table in the schema. */
  String expression(Scope scope, String schema, String expression);

  /** A query for all rows of a table or view, at a snapshot or as the transaction sees them. */
  default String relation(
      Scope scope, Transaction transaction, TableName name, @Nullable Long snapshot) {
    LakeReader reader = snapshot == null ? transaction : transaction.history().at(snapshot);
    Table table = reader.table(name);
    return ScanQuery.of(
        scope,
        reader.storage(),
        reader.plan(table, Filter.all()),
        table.columns().stream().map(Output::of).toList());
  }
}
