package dev.pintail.sql.internal.query;

import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.syntax.Carets;
import dev.pintail.sql.internal.syntax.ParsedStatement;

/** The cause of an error that has been placed in its statement, which tells programs the line. */
public final class ErrorLine extends RuntimeException {
  private final int line;

  ErrorLine(ParsedStatement statement, Span span, LakeException cause) {
    super("The error is placed in its statement", cause, false, false);
    this.line = Carets.lineOf(span.sql(), statement.line(), span.start());
  }

  /** The line of its script on which a statement failed. */
  public static int of(LakeException failure, ParsedStatement statement) {
    return failure.getCause() instanceof ErrorLine placed ? placed.line : statement.line();
  }
}
