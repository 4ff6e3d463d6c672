package dev.pintail.sql.internal.function;

import dev.pintail.Lake;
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
}
