package dev.pintail.engine.internal.parquet;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Surveys the INT96 timestamps that Hive, Impala and Spark write. DuckDB cuts them to microseconds,
 * and misreads one whose day is negative, as Spark's is after an overflow.
 *
 * @param hasNanoseconds whether any has digits below a microsecond
 * @param fitNanoseconds whether all are within the years of TIMESTAMP_NS
 */
record Int96Times(boolean hasNanoseconds, boolean fitNanoseconds) {
  /** The option with which DuckDB's reader keeps every digit. */
  private static final String AS_NANOSECONDS = "int96_as = 'timestamp_ns'";

  /**
   * Reads some top-level columns, and fails if DuckDB would misread a date in them.
   *
   * @param reader gives a call of the reader with more options, each after a comma
   */
  static Int96Times survey(
      DuckConnection connection, UnaryOperator<String> reader, Predicate<String> columns) {
    String coarse = reader.apply("");
    String fine = reader.apply(", " + AS_NANOSECONDS);
    List<Map.Entry<String, String>> usual = connection.describe("FROM " + coarse);
    List<Map.Entry<String, String>> exact = connection.describe("FROM " + fine);
    boolean hasNanoseconds = false;
    boolean fit = true;
    for (int i = 0; i < usual.size(); i++) {
      String name = usual.get(i).getKey();
      Type from = DuckTypes.parse(exact.get(i).getValue()).orElse(Type.BLOB);
      Type to = DuckTypes.parse(usual.get(i).getValue()).orElse(from);
      if (from.equals(to) || !columns.test(name)) {
        continue;
      }
      String column = ParquetFiles.withoutBounds("p." + Names.quote(name));
      BiPredicate<String, InexactValues.LeafTest> any =
          (rows, test) -> {
            InexactValues.LeafTest ofInt96 =
                (value, a, b) -> a.equals(b) ? InexactValues.NONE : test.of(value, a, b);
            String found = InexactValues.anyLeaf(column, from, to, ofInt96);
            return ResultValues.hasRow(connection, rows + " p", found);
          };
      hasNanoseconds |= any.test(fine, InexactValues::changes);
      if (any.test(fine, (value, a, b) -> isBeyondNanoseconds(value))) {
        fit = false;
        if (any.test(coarse, (value, a, b) -> isImplausible(value))) {
          throw ErrorCode.UNSUPPORTED.error(
              "Column \"%s\" has an INT96 timestamp before 4713 BC or after the year 50000, which"
                  + " cannot be read reliably. Write the file with INT64 timestamps.",
              name);
        }
      }
    }
    return new Int96Times(hasNanoseconds, fit);
  }

  /** What to add to a call of the reader to keep every digit of these columns; perhaps nothing. */
  String exactOption(List<String> columns) {
    if (hasNanoseconds && !fitNanoseconds) {
      throw ErrorCode.UNSUPPORTED.error(
          "The INT96 timestamps of %s have nanoseconds, and also dates outside the years 1677 to"
              + " 2262, which no type holds both of. To cut them to microseconds, use read_parquet"
              + " with int96_as = 'timestamp'.",
          columns.stream().map(Names::quote).collect(joining(", ")));
    }
    return hasNanoseconds ? ", " + AS_NANOSECONDS : "";
  }

  private static String isBeyondNanoseconds(String time) {
    return "NOT isfinite(%s)".formatted(time);
  }

  /** Day 0 is in 4713 BC, and the days just before it read as about the year 63000. */
  private static String isImplausible(String time) {
    return "(NOT isfinite(%s) OR year(%s) NOT BETWEEN -4713 AND 50000)".formatted(time, time);
  }
}
