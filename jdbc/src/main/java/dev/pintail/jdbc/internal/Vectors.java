package dev.pintail.jdbc.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBArray;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBResultSet;
import org.duckdb.DuckDBResultSetMetaData;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the column vectors behind DuckDB's result sets. Its driver's own getters shift timestamps
 * in a gap of the JVM's zone, turn infinities into dates, and fail at 24:00:00, so the stored
 * counts are read instead. A vector is an {@code Object} here because its class is private.
 */
final class Vectors {
  /** Consecutive rows of some vectors: the elements of a list, or the fields of a struct. */
  record Slice(List<Object> vectors, int offset, int length) {}

  private static final Class<?> VECTOR = vectorClass();
  private static final VarHandle CHUNK = field(DuckDBResultSet.class, "currentChunk");
  private static final VarHandle ROW_FROM_ONE = field(DuckDBResultSet.class, "chunkIdx");
  private static final VarHandle COLUMN_TYPES =
      field(DuckDBResultSetMetaData.class, "column_types");
  private static final VarHandle TYPE = field(VECTOR, "duckdb_type");
  private static final VarHandle NULLS = field(VECTOR, "nullmask");
  private static final VarHandle FIXED_DATA = field(VECTOR, "constlen_data");
  private static final VarHandle VARYING_DATA = field(VECTOR, "varlen_data");
  private static final VarHandle LIST_VECTOR = field(DuckDBArray.class, "vector");
  private static final VarHandle LIST_OFFSET = field(DuckDBArray.class, "offset");
  private static final VarHandle LIST_LENGTH = field(DuckDBArray.class, "length");
  private static final VarHandle STRUCT_VECTORS = field(DuckDBStruct.class, "values");
  private static final VarHandle STRUCT_OFFSET = field(DuckDBStruct.class, "offset");
  private static final MethodHandle GET_OBJECT = getObjectMethod();
  private static final VarHandle INTS =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private Vectors() {}

  /** The vectors that hold the current row, one for each column. */
  static Object[] chunk(DuckDBResultSet rows) {
    return (Object[]) CHUNK.get(rows);
  }

  /** The place of the current row in its chunk. */
  static int row(DuckDBResultSet rows) {
    return (int) ROW_FROM_ONE.get(rows) - 1;
  }

  static DuckDBColumnType type(Object vector) {
    return (DuckDBColumnType) TYPE.get(vector);
  }

  static boolean isNull(Object vector, int row) {
    return ((boolean[]) NULLS.get(vector))[row];
  }

  static int int32(Object vector, int row) {
    return (int) INTS.get((ByteBuffer) FIXED_DATA.get(vector), row * Integer.BYTES);
  }

  static long int64(Object vector, int row) {
    return (long) LONGS.get((ByteBuffer) FIXED_DATA.get(vector), row * Long.BYTES);
  }

  /** The string, bytes, list or struct in a row; for a variant, a vector of one row. */
  static Object varying(Object vector, int row) {
    return ((Object[]) VARYING_DATA.get(vector))[row];
  }

  static Slice elements(DuckDBArray list) {
    return new Slice(
        List.of((Object) LIST_VECTOR.get(list)),
        (int) LIST_OFFSET.get(list),
        (int) LIST_LENGTH.get(list));
  }

  static Slice fields(DuckDBStruct struct) {
    return new Slice(
        List.of((Object[]) STRUCT_VECTORS.get(struct)), (int) STRUCT_OFFSET.get(struct), 1);
  }

  /** The value as DuckDB's driver gives it. */
  static Object decode(Object vector, int row) throws SQLException {
    try {
      return (Object) GET_OBJECT.invokeExact(vector, row);
    } catch (Error fatal) {
      throw fatal;
    } catch (Throwable e) {
      throw SqlErrors.fromEngine(e);
    }
  }

  /**
   * The text of the engine's own cast to VARCHAR. Its driver uses that only for columns it takes to
   * be nested.
   */
  static @Nullable String castToText(DuckDBResultSet rows, int column) throws SQLException {
    try {
      DuckDBColumnType[] types =
          (DuckDBColumnType[]) COLUMN_TYPES.get((DuckDBResultSetMetaData) rows.getMetaData());
      DuckDBColumnType real = types[column - 1];
      types[column - 1] = DuckDBColumnType.STRUCT;
      try {
        return rows.getString(column);
      } finally {
        types[column - 1] = real;
      }
    } catch (SQLException | RuntimeException e) {
      throw SqlErrors.fromEngine(e);
    }
  }

  private static Class<?> vectorClass() {
    return field(DuckDBArray.class, "vector").varType();
  }

  private static VarHandle field(Class<?> owner, String name) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .unreflectVarHandle(owner.getDeclaredField(name));
    } catch (ReflectiveOperationException e) {
      throw wrongDriver(e);
    }
  }

  private static MethodHandle getObjectMethod() {
    try {
      return MethodHandles.privateLookupIn(VECTOR, MethodHandles.lookup())
          .findVirtual(VECTOR, "getObject", MethodType.methodType(Object.class, int.class))
          .asType(MethodType.methodType(Object.class, Object.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw wrongDriver(e);
    }
  }

  private static LinkageError wrongDriver(ReflectiveOperationException cause) {
    return new LinkageError(
        "Pintail cannot read the results of this version of duckdb_jdbc", cause);
  }
}
