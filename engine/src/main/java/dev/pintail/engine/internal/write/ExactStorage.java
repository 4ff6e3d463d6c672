package dev.pintail.engine.internal.write;

import dev.pintail.engine.internal.duckdb.DeepValues;
import dev.pintail.engine.internal.parquet.InexactValues;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses the Parquet type of columns that DuckDB would store inexactly. A 128-bit integer is
 * written as DECIMAL(38,0), not as a double. Where a value does not fit that, an interval has
 * microseconds, 24 hours or a negative part, or a time has an offset, the column is written as
 * text, which every DuckLake reader casts back. A variant column has a type of its own here only if
 * it is to stay whole, since DuckDB would shred it into a file that it cannot read back.
 */
final class ExactStorage {
  private static final Type WIDE_INTEGER = Type.decimal(Type.MAX_PRECISION, 0);

  private ExactStorage() {}

  static boolean isNeeded(List<Column> columns) {
    return columns.stream()
        .anyMatch(column -> isVariant(column) || column.type().contains(ExactStorage::mightNotFit));
  }

  /** The type in which to write each column of a table of rows, by column id. */
  static Map<Long, Type> choose(DuckConnection connection, List<Column> columns, String table) {
    Map<Long, Type> types = new HashMap<>();
    for (Column column : columns) {
      String value = Output.nameFor(column);
      Type type = column.type();
      if (isVariant(column)) {
        if (hasRow(connection, table, DeepValues.resistsShredding(value))) {
          types.put(column.id(), type);
        }
      } else if (type.contains(ExactStorage::mightNotFit)) {
        boolean asText =
            hasRow(
                connection,
                table,
                InexactValues.anyLeaf(value, type, type, (leaf, from, to) -> misfit(leaf, from)));
        types.put(column.id(), type.mapLeaves(leaf -> storedAs(leaf, asText)));
      }
    }
    return types;
  }

  static boolean isVariant(Column column) {
    return column.type().kind() == TypeKind.VARIANT;
  }

  private static boolean mightNotFit(TypeKind kind) {
    return kind.integerBits() == 128 || kind == TypeKind.INTERVAL || kind == TypeKind.TIMETZ;
  }

  static boolean hasRow(DuckConnection connection, String table, String condition) {
    return connection.text("SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(table, condition)) != null;
  }

  private static Type storedAs(Type leaf, boolean asText) {
    if (!mightNotFit(leaf.kind())) {
      return leaf;
    }
    return asText ? Type.VARCHAR : leaf.kind().isInteger() ? WIDE_INTEGER : leaf;
  }

  private static String misfit(String value, Type type) {
    return switch (type.kind()) {
      case TIMETZ -> "NOT ends_with(CAST(%s AS VARCHAR), '+00')".formatted(value);
      // Parquet has unsigned counts of months, days and milliseconds, and DuckDB's writer turns
      // every 24 hours into a day.
      case INTERVAL ->
          "(contains(CAST(%s AS VARCHAR), '-') OR microsecond(%s) %% 1000 <> 0 OR hour(%s) >= 24)"
              .formatted(value, value, value);
      case INT128, UINT128 ->
          "(%s IS NOT NULL AND TRY_CAST(%s AS %s) IS NULL)".formatted(value, value, WIDE_INTEGER);
      default -> InexactValues.NONE;
    };
  }
}
