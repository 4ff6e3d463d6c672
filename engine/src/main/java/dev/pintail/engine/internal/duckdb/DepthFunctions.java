package dev.pintail.engine.internal.duckdb;

import static org.duckdb.DuckDBColumnType.BOOLEAN;
import static org.duckdb.DuckDBColumnType.INTEGER;
import static org.duckdb.DuckDBColumnType.VARCHAR;

import dev.pintail.engine.query.DeepValues;
import dev.pintail.engine.query.Scope;
import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/** The Java functions with which {@link DeepValues} measures how deep a JSON text is. */
public final class DepthFunctions {
  /** The time to read a shredded variant doubles with each array around a value. */
  private static final int MAX_SHREDDED_DEPTH = 32;

  private static final int LEVELS_PER_SHREDDED_ARRAY = 5;

  public static final String RESISTS_SHREDDING = Scope.PREFIX + "resists_shredding";
  public static final String IS_SHALLOW = Scope.PREFIX + "is_shallow";
  public static final String REFUSAL = "A value is nested too deeply: ";

  private DepthFunctions() {}

  static void register(Connection connection) throws SQLException {
    ScalarFunctions.register(
        connection, IS_SHALLOW, BOOLEAN, DepthFunctions::check, VARCHAR, INTEGER);
    ScalarFunctions.register(
        connection, RESISTS_SHREDDING, BOOLEAN, DepthFunctions::findUnshreddable, VARCHAR);
  }

  private static void check(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    DuckDBReadableVector texts = input.vector(0);
    for (int row = 0; row < input.rowCount(); row++) {
      int limit = input.vector(1).getInt(row);
      if (!texts.isNull(row) && isDeeperThan(texts.getString(row), limit, 1)) {
        throw new IllegalArgumentException(
            REFUSAL
                + (limit == DeepValues.MAX_VARIANT_DEPTH
                        ? "a VARIANT can have at most %s levels. Keep it as JSON."
                        : "this JSON function takes at most %s levels.")
                    .formatted(limit));
      }
      output.setBoolean(row, true);
    }
  }

  private static void findUnshreddable(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    DuckDBReadableVector texts = input.vector(0);
    for (int row = 0; row < input.rowCount(); row++) {
      output.setBoolean(
          row,
          !texts.isNull(row)
              && isDeeperThan(texts.getString(row), MAX_SHREDDED_DEPTH, LEVELS_PER_SHREDDED_ARRAY));
    }
  }

  private static boolean isDeeperThan(String json, int limit, int levelsPerArray) {
    int depth = 0;
    boolean inText = false;
    for (int i = 0; i < json.length() && depth <= limit; i++) {
      char c = json.charAt(i);
      if (inText && c == '\\') {
        i++;
      } else if (c == '"') {
        inText = !inText;
      } else if (!inText) {
        depth +=
            switch (c) {
              case '{' -> 1;
              case '}' -> -1;
              case '[' -> levelsPerArray;
              case ']' -> -levelsPerArray;
              default -> 0;
            };
      }
    }
    return depth > limit;
  }
}
