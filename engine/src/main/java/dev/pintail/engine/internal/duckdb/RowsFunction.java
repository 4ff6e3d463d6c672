package dev.pintail.engine.internal.duckdb;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.ValueSizes;
import dev.pintail.model.value.ValueText;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The table function through which DuckDB reads rows from Java. Numbers travel as they are, and all
 * else as text.
 */
public record RowsFunction(
    Scope scope, List<Field> fields, Iterable<List<@Nullable Object>> rows, long expectedCount)
    implements JavaTable {
  static final String NAME = Scope.PREFIX + "rows";
  private static final long MAX_BATCH_BYTES = 8 << 20;

  public String select() {
    SelectList list = new SelectList();
    for (Field field : fields) {
      list.add(DuckSql.fromText("r.c" + list.size(), field.type()), field.name());
    }
    return list.from(NAME + "(" + scope.handle(this) + ") r");
  }

  @Override
  public void describe(DuckDBTableFunctionBindInfo info) {
    for (int i = 0; i < fields.size(); i++) {
      info.addResultColumn("c" + i, carrier(fields.get(i).type()));
    }
    info.setCardinality(expectedCount, false);
  }

  @Override
  public Reading open() {
    Iterator<List<@Nullable Object>> rest = rows.iterator();
    return chunk -> {
      List<List<@Nullable Object>> batch = new ArrayList<>();
      long bytes = 0;
      while (batch.size() < chunk.capacity() && bytes < MAX_BATCH_BYTES && rest.hasNext()) {
        List<@Nullable Object> row = rest.next();
        bytes += ValueSizes.of(row);
        batch.add(row);
      }
      for (int i = 0; !batch.isEmpty() && i < fields.size(); i++) {
        fill(chunk.vector(i), fields.get(i).type(), batch, i);
      }
      return batch.size();
    };
  }

  private static void fill(
      DuckDBWritableVector vector, Type type, List<List<@Nullable Object>> rows, int column) {
    DuckDBColumnType carrier = carrier(type);
    for (int row = 0; row < rows.size(); row++) {
      Object value = rows.get(row).get(column);
      if (value == null) {
        vector.setNull(row);
      } else {
        switch (carrier) {
          case BIGINT -> vector.setLong(row, ((Number) value).longValue());
          case DOUBLE -> vector.setDouble(row, (Double) value);
          case FLOAT -> vector.setFloat(row, (Float) value);
          default -> vector.setString(row, ValueText.format(type, value));
        }
      }
    }
  }

  private static DuckDBColumnType carrier(Type type) {
    return switch (type.kind()) {
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32 -> DuckDBColumnType.BIGINT;
      case FLOAT64 -> DuckDBColumnType.DOUBLE;
      case FLOAT32 -> DuckDBColumnType.FLOAT;
      default -> DuckDBColumnType.VARCHAR;
    };
  }
}
