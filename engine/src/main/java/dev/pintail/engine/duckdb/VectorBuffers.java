package dev.pintail.engine.duckdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/**
 * Copies whole vectors in and out of DuckDB. The driver's per-row accessors would double the time
 * of a scan with deletes, so this reaches its private buffers.
 */
final class VectorBuffers {
  private static final VarHandle INPUT_DATA = field(DuckDBReadableVector.class, "data");
  private static final VarHandle OUTPUT_DATA = field(DuckDBWritableVector.class, "data");
  private static final VarHandle OUTPUT_VALIDITY = field(DuckDBWritableVector.class, "validity");

  private VectorBuffers() {}

  /** The values of a 64-bit vector that has no NULL. */
  static long[] readLongs(DuckDBReadableVector vector, int count) {
    long[] values = new long[count];
    ((ByteBuffer) INPUT_DATA.get(vector))
        .duplicate()
        .order(ByteOrder.nativeOrder())
        .asLongBuffer()
        .get(0, values);
    return values;
  }

  static void writeBooleans(DuckDBWritableVector vector, byte[] values) {
    ((ByteBuffer) OUTPUT_DATA.get(vector)).put(0, values);
    // The output starts as all NULL, which a filter would take for false.
    byte[] valid = new byte[(values.length + Byte.SIZE - 1) / Byte.SIZE];
    Arrays.fill(valid, (byte) -1);
    ((ByteBuffer) OUTPUT_VALIDITY.get(vector)).put(0, valid);
  }

  private static VarHandle field(Class<?> owner, String name) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, ByteBuffer.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "This version of duckdb_jdbc is not the one that Pintail was built for", e);
    }
  }
}
