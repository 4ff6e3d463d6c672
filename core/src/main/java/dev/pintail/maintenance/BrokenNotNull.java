package dev.pintail.maintenance;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Finds NULL under NOT NULL, which DuckDB adds without regard to inserts that commit meanwhile. */
public final class BrokenNotNull {
  private BrokenNotNull() {}

  /** {@code holdsNull} tells whether a column is NULL in any row of a plan. */
  public static List<Verification.Problem> find(
      Transaction transaction, BiPredicate<ScanPlan, Column> holdsNull) {
    List<Verification.Problem> problems = new ArrayList<>();
    for (Table table : Health.byName(transaction.definitions())) {
      for (Column column : table.unsupported() == null ? table.columns() : List.<Column>of()) {
        if (!column.nullable() && holdsNull(transaction, table, column, holdsNull)) {
          problems.add(
              new Verification.Problem(
                  transaction.definitions().nameOf(table).toString(),
                  null,
                  "The column %s is NOT NULL, but holds NULL."
                      .formatted(Names.quote(column.name()))));
        }
      }
    }
    return problems;
  }

  private static boolean holdsNull(
      Transaction transaction, Table table, Column column, BiPredicate<ScanPlan, Column> engine) {
    try {
      ScanPlan suspects = transaction.plan(table, Filter.isNull(column.name()));
      return suspects.maxRows() > 0 && engine.test(suspects, column);
    } catch (LakeException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      // A file that cannot be read is a finding of its own.
      return false;
    }
  }
}
