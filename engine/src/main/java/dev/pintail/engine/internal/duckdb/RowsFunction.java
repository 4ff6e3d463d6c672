package dev.pintail.engine.internal.duckdb;

import dev.pintail.engine.query.Scope;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.model.value.ValueSizes;
import dev.pintail.model.value.ValueText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The table function through which DuckDB reads rows from Java. Numbers travel as they are, and all
 * else as text.
 */
public final class RowsFunction
    implements DuckDBTableFunction<RowsFunction.Source, Iterator<List<@Nullable Object>>, Object> {
  private static final String NAME = Scope.PREFIX + "rows";
  private static final long MAX_BATCH_BYTES = 8 << 20;

  public record Source(
      List<Field> fields,
      Iterable<List<@Nullable Object>> rows,
      long expectedCount,
      Consumer<RuntimeException> onFailure) {}

  private final Handles handles;

  private RowsFunction(Handles handles) {
    this.handles = handles;
  }

  static void register(Connection connection, Handles handles) throws SQLException {
    Handles.registerTableFunction(connection, NAME, new RowsFunction(handles), false);
  }

  public static String select(List<Field> fields, long handle) {
    StringJoiner list = new StringJoiner(", ", "SELECT ", " FROM " + NAME + "(" + handle + ") r");
    for (int i = 0; i < fields.size(); i++) {
      list.add(
          DuckSql.fromText("r.c" + i, fields.get(i).type())
              + " AS "
              + Names.quote(fields.get(i).name()));
    }
    return list.toString();
  }

  @Override
  public Source bind(DuckDBTableFunctionBindInfo info) {
    Source source = handles.get(info.getParameter(0).getLong(), Source.class);
    for (int i = 0; i < source.fields.size(); i++) {
      info.addResultColumn("c" + i, carrier(source.fields.get(i).type()));
    }
    info.setCardinality(source.expectedCount, false);
    return source;
  }

  @Override
  public Iterator<List<@Nullable Object>> init(DuckDBTableFunctionInitInfo info) {
    return info.<Source>getBindData().rows.iterator();
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk) {
    Source source = info.getBindData();
    Iterator<List<@Nullable Object>> rows = info.getInitData();
    try {
      List<List<@Nullable Object>> batch = new ArrayList<>();
      long bytes = 0;
      while (batch.size() < chunk.capacity() && bytes < MAX_BATCH_BYTES && rows.hasNext()) {
        List<@Nullable Object> row = rows.next();
        bytes += ValueSizes.of(row);
        batch.add(row);
      }
      for (int i = 0; !batch.isEmpty() && i < source.fields.size(); i++) {
        fill(chunk.vector(i), source.fields.get(i).type(), batch, i);
      }
      return batch.size();
    } catch (RuntimeException e) {
      source.onFailure.accept(e);
      throw e;
    }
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
