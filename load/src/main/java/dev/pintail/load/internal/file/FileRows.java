package dev.pintail.load.internal.file;

import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.value.ColumnSurvey;
import dev.pintail.model.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file that has been read through in its format, and can give its rows as a query. */
public interface FileRows {
  String VALUE_REQUIRED = "The value is missing, and the column is NOT NULL or part of the key.";

  /**
   * One of the file's columns, with its type if the format has types, or else what its text shows.
   */
  record FileColumn(String name, @Nullable Type type, @Nullable ColumnSurvey survey) {}

  /**
   * Where one of the file's columns goes.
   *
   * @param required whether it must have a value in every row
   * @param guessed whether the type was chosen from the values, in this load
   */
  record Target(String name, Type type, boolean required, boolean guessed) {}

  List<FileColumn> columns();

  long count();

  /**
   * A query with a column for each target, in order, and with the rows in order. Either this or the
   * query fails for a value that its target cannot hold exactly.
   */
  String query(Scope scope, List<Target> targets);

  /** Names a row, counted from 0, as the user would find it. */
  String place(long row);

  /** The {@link RowDigest} of the first rows, for each of these counts that the file has. */
  Map<Long, String> digests(Set<Long> counts);

  /** What the user should know about how the file was read. */
  default Collection<String> notes() {
    return List.of();
  }
}
