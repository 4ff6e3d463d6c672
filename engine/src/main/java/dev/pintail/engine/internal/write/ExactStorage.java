package dev.pintail.engine.internal.write;

import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.internal.duckdb.SelectList;
import dev.pintail.engine.internal.parquet.InexactValues;
import dev.pintail.engine.query.DeepValues;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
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
public final class ExactStorage {
  private static final Type WIDE_INTEGER = Type.decimal(Type.MAX_PRECISION, 0);

  private ExactStorage() {}

  /** A query's rows in those types, for a file that belongs to no lake. */
  public static String storable(Scope scope, List<Field> fields, String query) {
    List<Column> columns = new ArrayList<>();
    for (Field field : fields) {
      columns.add(Column.create(ColumnSpec.of(field.name(), field.type()), columns::size));
    }
    if (!isNeeded(columns)) {
      return query;
    }
    String table =
        scope.materialize("FROM (%s\n) q(%s)".formatted(query, Output.namesFor(columns)));
    Map<Long, Type> stored = choose(scope.connection(), columns, table);
    SelectList list = new SelectList();
    for (Column column : columns) {
      Type type = stored.getOrDefault(column.id(), column.type());
      list.add(DuckSql.cast(Output.nameFor(column), type), column.name());
    }
    return list.from(table);
  }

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
        if (ResultValues.hasRow(connection, table, DeepValues.resistsShredding(value))) {
          types.put(column.id(), type);
        }
      } else if (type.contains(ExactStorage::mightNotFit)) {
        String misfits =
            InexactValues.anyLeaf(value, type, type, (leaf, from, to) -> misfit(leaf, from));
        boolean asText = ResultValues.hasRow(connection, table, misfits);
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
