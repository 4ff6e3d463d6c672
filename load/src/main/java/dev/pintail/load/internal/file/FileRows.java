package dev.pintail.load.internal.file;

import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.value.ColumnSurvey;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.model.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file that has been read through in its format, and can give its rows as a query. */
public abstract class FileRows {
  static final String VALUE_REQUIRED =
      "The value is missing, and the column is NOT NULL or part of the key.";

  /**
   * One of the file's columns, with its type if the format has types, or else what its text shows.
   */
  public record FileColumn(String name, @Nullable Type type, @Nullable ColumnSurvey survey) {}

  /**
   * Where one of the file's columns goes.
   *
   * @param required whether it must have a value in every row
   * @param guessed whether the type was chosen from the values, in this load
   */
  public record Target(String name, Type type, boolean required, boolean guessed) {}

  final InputFile file;
  final LoadOptions options;
  final List<FileColumn> columns = new ArrayList<>();
  long rowCount;

  FileRows(InputFile file, LoadOptions options) {
    this.file = file;
    this.options = options;
  }

  /**
   * A query with a column for each target, in order, and with the rows in order. Either this or the
   * query fails for a value that its target cannot hold exactly.
   */
  abstract String query(Scope scope, List<Target> targets);

  /** Names a row, counted from 0, as the user would find it. */
  abstract String place(long row);

  /** The {@link RowDigest} of the first rows, for each of these counts that the file has. */
  abstract Map<Long, String> digests(Set<Long> counts);

  /** What the user should know about how the file was read. */
  Collection<String> notes() {
    return List.of();
  }
}
