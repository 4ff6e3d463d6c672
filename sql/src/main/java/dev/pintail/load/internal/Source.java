package dev.pintail.load.internal;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Type;
import java.util.List;
import java.util.Optional;

/** A file that has been surveyed, and can give its rows as a query. */
interface Source extends AutoCloseable {
  /**
   * Where one of the file's columns goes.
   *
   * @param required whether it must have a value in every row
   * @param guessed whether the type was chosen from the values, in this load
   */
  record Target(String name, Type type, boolean required, boolean guessed) {}

  InputFile file();

  List<String> columns();

  long rowCount();

  /** What the values of a column of text have shown. */
  Optional<ColumnSurvey> survey(int column);

  /** The type of a column, in a format that has types. */
  Optional<Type> declaredType(int column);

  /**
   * A query with a column for each target, in order, and with the rows in order. Either this or the
   * query fails for a value that its target cannot hold exactly.
   */
  String query(Scope scope, List<Target> targets);

  /** Names a row, counted from 0, as the user would find it. */
  String place(long row);

  /** What the user should know about how the file was read. */
  List<String> notes();

  @Override
  default void close() {}
}
