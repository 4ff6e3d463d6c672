package dev.pintail.jdbc.internal;

import dev.pintail.engine.query.Failures;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientException;
import java.time.DateTimeException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns failures into the exceptions that JDBC asks for, each with a SQLState. */
public final class SqlErrors {
  private SqlErrors() {}

  /** The message stays as it is, and a {@link LakeException} becomes the cause. */
  static SQLException translate(Throwable failure) {
    if (failure instanceof SQLException own) {
      return own;
    }
    LakeException known = Failures.explain(failure);
    if (known.getCause() instanceof TimeoutException && known.code() == ErrorCode.CANCELLED) {
      return new SQLTimeoutException(known.getMessage(), known.code().sqlState(), known);
    }
    boolean overflows =
        known.getCause() instanceof DateTimeException && known.code() == ErrorCode.INVALID_VALUE;
    return create(overflows ? "22008" : known.code().sqlState(), known.getMessage(), known);
  }

  public static SQLFeatureNotSupportedException unsupported(String feature) {
    return new SQLFeatureNotSupportedException(
        "Pintail does not support " + feature + ".", ErrorCode.UNSUPPORTED.sqlState());
  }

  static SQLException closed(String what) {
    return of("HY010", "The " + what + " is closed.");
  }

  static SQLException invalidArgument(String message) {
    return of(ErrorCode.INVALID_ARGUMENT.sqlState(), message);
  }

  static SQLException noSuchIndex(String what, int index, int count) {
    return of(
        "07009",
        "There is no %s %s: they are counted from 1, and there are %s."
            .formatted(what, index, count));
  }

  static SQLException of(String state, String message) {
    return create(state, message, null);
  }

  private static SQLException create(String state, String message, @Nullable Throwable cause) {
    return switch (state.substring(0, 2)) {
      // Never transient, lest a framework repeat a commit whose outcome is unknown.
      case "08" -> new SQLNonTransientConnectionException(message, state, cause);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, cause);
      case "22" -> new SQLDataException(message, state, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state, cause);
      case "40" -> new SQLTransactionRollbackException(message, state, cause);
      case "42" -> new SQLSyntaxErrorException(message, state, cause);
      case "54" -> new SQLNonTransientException(message, state, cause);
      case "55" -> new SQLTransientException(message, state, cause);
      default -> new SQLException(message, state, cause);
    };
  }
}
