package dev.pintail.engine.internal.parquet;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.value.DuckSql;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Reads the Parquet files of others for rows that go into a lake, with no value changed. */
public final class ParquetInput {
  private final DuckConnection connection;
  private final String files;
  private final List<SchemaElement> columns;

  /** Reads the footers. {@code files} is an expression for local paths or globs. */
  public ParquetInput(DuckConnection connection, String files) {
    this.connection = connection;
    this.files = files;
    this.columns =
        SchemaElement.read(connection, files).values().stream().flatMap(List::stream).toList();
  }

  /** The top-level columns that DuckDB would read as doubles, as they have more than 38 digits. */
  public List<String> wideDecimals() {
    return names(SchemaElement::holdsWideDecimal);
  }

  public static String wideDecimalRefusal(String column) {
    return "The decimal %s has more than 38 digits, which a lake cannot hold."
        .formatted(Names.quote(column));
  }

  public boolean hasFloats() {
    return columns.stream()
        .flatMap(SchemaElement::leaves)
        .anyMatch(leaf -> leaf.typeName().equals("FLOAT") || leaf.typeName().equals("DOUBLE"));
  }

  /**
   * What to add to a call of the reader, after a comma, to keep the nanoseconds of INT96
   * timestamps. It is empty if they have none. It reads those columns.
   *
   * @param reader gives the call with more options
   */
  public String timestampOption(UnaryOperator<String> reader) {
    List<String> int96 = names(SchemaElement::holdsInt96);
    if (int96.isEmpty()) {
      return "";
    }
    Int96Times times = Int96Times.survey(connection, reader, name -> true);
    if (times.hasNanoseconds() && !times.fitNanoseconds()) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "The INT96 timestamps of %s have nanoseconds, and also dates outside the years 1677 to 2262, which no type holds both of. To cut them to microseconds, use read_parquet with int96_as = 'timestamp'."
              .formatted(int96.stream().map(Names::quote).collect(joining(", "))));
    }
    return times.hasNanoseconds() ? ", " + Int96Times.AS_NANOSECONDS : "";
  }

  /**
   * An item of FROM with the rows of a call of the reader. It skips none by bounds that may be
   * wrong, and fails if a wide decimal is used. It is the call itself if the files need neither.
   */
  public String guarded(String reader) {
    boolean sound = !ParquetWriters.haveSoundBounds(connection, files).containsValue(false);
    List<String> wide = wideDecimals();
    if (sound && wide.isEmpty()) {
      return reader;
    }
    return connection.describe("FROM " + reader).stream()
        .map(Map.Entry::getKey)
        .map(
            name -> {
              String value = "p." + Names.quote(name);
              return (wide.contains(name)
                      ? "CASE WHEN %s IS NULL THEN %s ELSE error(%s) END"
                          .formatted(value, value, DuckSql.literal(wideDecimalRefusal(name)))
                      : sound ? value : ParquetWriters.withoutBounds(value))
                  + " AS "
                  + Names.quote(name);
            })
        .collect(joining(", ", "(SELECT ", " FROM " + reader + " p)"));
  }

  private List<String> names(Predicate<SchemaElement> test) {
    return columns.stream().filter(test).map(SchemaElement::name).distinct().toList();
  }
}
