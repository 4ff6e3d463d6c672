package dev.pintail.sql.internal.function;

import dev.pintail.Lake;
import dev.pintail.engine.internal.upkeep.DuckJobRunner;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.sql.internal.session.Place;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.transaction.Transaction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A call, and what it runs with.
 *
 * @param sortBinder prepares the sort expressions of the tables in a schema
 */
record Invocation(
    FunctionCall call, SessionState state, Function<Place, UnaryOperator<String>> sortBinder) {
  Arguments arguments() {
    return call.arguments();
  }

  Lake lake() {
    return call.lake().lake();
  }

  Transaction reading() {
    return state.transactions.of(call.lake());
  }

  Transaction writing() {
    return state.transactions.forWriting(call.lake());
  }

  /** For work that commits by itself, or cannot be rolled back. */
  void requireNoTransaction() {
    if (state.transactions.isReadOnly()) {
      throw new LakeException(
          ErrorCode.READ_ONLY, call.name() + " writes, and the transaction is read-only.");
    }
    if (state.transactions.isExplicit()) {
      throw new LakeException(
          ErrorCode.TRANSACTION_STATE,
          call.name() + " cannot be part of a transaction. Run it outside BEGIN and COMMIT.");
    }
  }

  JobRunner runner(Table table) {
    return new DuckJobRunner(state.engine, lake().storage(), sortBinder(table));
  }

  UnaryOperator<String> sortBinder(Table table) {
    return sortBinder.apply(
        new Place(call.lake().name(), reading().definitions().schemaName(table.schemaId())));
  }
}
