package dev.pintail.engine.internal.duckdb;

import dev.pintail.model.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/**
 * Copies whole vectors in and out of DuckDB. The driver's per-row accessors would double the time
 * of a scan with deletes, so this reaches its private buffers.
 */
final class VectorBuffers {
  private static final VarHandle INPUT_DATA = field(DuckDBReadableVector.class, "data");
  private static final VarHandle INPUT_VALIDITY = field(DuckDBReadableVector.class, "validity");
  private static final VarHandle OUTPUT_DATA = field(DuckDBWritableVector.class, "data");
  private static final VarHandle OUTPUT_VALIDITY = field(DuckDBWritableVector.class, "validity");

  private VectorBuffers() {}

  /** The values of a 64-bit vector that has no NULL. */
  static LongBuffer longs(DuckDBReadableVector vector) {
    return ((ByteBuffer) INPUT_DATA.get(vector))
        .duplicate()
        .order(ByteOrder.nativeOrder())
        .asLongBuffer();
  }

  static void writeBooleans(DuckDBWritableVector vector, byte[] values) {
    ((ByteBuffer) OUTPUT_DATA.get(vector)).put(0, values);
    markValid(vector, values.length);
  }

  /** An output starts as all NULL, which a filter would take for false. */
  private static void markValid(DuckDBWritableVector vector, int rows) {
    byte[] valid = new byte[(rows + Byte.SIZE - 1) / Byte.SIZE];
    Arrays.fill(valid, (byte) -1);
    ((ByteBuffer) OUTPUT_VALIDITY.get(vector)).put(0, valid);
  }

  /**
   * The bytes of one value in a vector that can be copied as it is; 0 for a type that travels as
   * text.
   */
  static int width(Type type) {
    if (!StandInFunction.isNative(type)) {
      return 0;
    }
    return switch (type.kind()) {
      case VARCHAR -> 0;
      case BOOLEAN -> 1;
      case FLOAT32, DATE -> 4;
      case DECIMAL ->
          type.precision() <= 4 ? 2 : type.precision() <= 9 ? 4 : type.precision() <= 18 ? 8 : 16;
      default -> type.kind().isInteger() ? type.kind().integerBits() / Byte.SIZE : 8;
    };
  }

  /**
   * Copies the first rows of a vector to one of the same type, whose values have the given {@link
   * #width}.
   */
  static void copy(DuckDBReadableVector from, DuckDBWritableVector to, int rows, int width) {
    if (width == 0) {
      for (int row = 0; row < rows; row++) {
        if (from.isNull(row)) {
          to.setNull(row);
        } else {
          to.setString(row, from.getString(row));
        }
      }
      return;
    }
    ((ByteBuffer) OUTPUT_DATA.get(to)).put(0, (ByteBuffer) INPUT_DATA.get(from), 0, rows * width);
    markValid(to, rows);
    ByteBuffer validity = (ByteBuffer) INPUT_VALIDITY.get(from);
    if (validity != null) {
      ((ByteBuffer) OUTPUT_VALIDITY.get(to))
          .put(0, validity, 0, (rows + Byte.SIZE - 1) / Byte.SIZE);
    }
  }

  private static VarHandle field(Class<?> owner, String name) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, ByteBuffer.class);
    } catch (ReflectiveOperationException e) {
      throw otherDriver(e);
    }
  }

  static LinkageError otherDriver(ReflectiveOperationException cause) {
    return new LinkageError(
        "This version of duckdb_jdbc is not the one that Pintail was built for", cause);
  }
}
