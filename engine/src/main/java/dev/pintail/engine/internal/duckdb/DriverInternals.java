package dev.pintail.engine.internal.duckdb;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * All that Pintail reaches of the private members of DuckDB's driver. They lead to native memory,
 * where a change of meaning would give wrong rows, so another series of the driver is refused.
 */
public final class DriverInternals {
  /** Change this only once {@code DriverInternalsTest} passes with the new driver. */
  private static final String SERIES = "v2.0.";

  // The public accessors take a row at a time, which makes a scan with deletes half as slow again.
  private static final VarHandle INPUT_DATA = buffer(DuckDBReadableVector.class, "data");
  private static final VarHandle INPUT_VALIDITY = buffer(DuckDBReadableVector.class, "validity");
  private static final VarHandle OUTPUT_DATA = buffer(DuckDBWritableVector.class, "data");
  private static final VarHandle OUTPUT_VALIDITY = buffer(DuckDBWritableVector.class, "validity");

  private static final VarHandle CONNECTION = buffer(DuckDBConnection.class, "connRef");
  private static final VarHandle FUNCTION =
      buffer(DuckDBScalarFunctionBuilder.class, "scalarFunctionRef");
  private static final Method INTERRUPT = nativeInterrupt();

  private DriverInternals() {}

  /** Takes DuckDB's version. The driver's own is always 1.0, and a merged jar has no manifest. */
  static void requireSupported(String version) {
    if (!version.startsWith(SERIES)) {
      throw otherDriver("has DuckDB " + version, null);
    }
  }

  /**
   * Interrupts a statement in any phase. The public {@code cancel} needs a statement, of which
   * there is none until planning is over. The caller sees to it that the connection stays open
   * meanwhile.
   */
  public static void interrupt(DuckDBConnection connection) {
    try {
      INTERRUPT.invoke(null, (ByteBuffer) CONNECTION.get(connection));
    } catch (ReflectiveOperationException e) {
      throw otherDriver("cannot be interrupted", e);
    }
  }

  /** The function as DuckDB's C API takes it. */
  static ByteBuffer handleOf(DuckDBScalarFunctionBuilder function) {
    return (ByteBuffer) FUNCTION.get(function);
  }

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
   * Copies the first rows of a vector to one of the same type, whose values are so many bytes wide.
   */
  static void copy(DuckDBReadableVector from, DuckDBWritableVector to, int rows, int width) {
    ((ByteBuffer) OUTPUT_DATA.get(to)).put(0, (ByteBuffer) INPUT_DATA.get(from), 0, rows * width);
    markValid(to, rows);
    ByteBuffer validity = (ByteBuffer) INPUT_VALIDITY.get(from);
    if (validity != null) {
      ((ByteBuffer) OUTPUT_VALIDITY.get(to))
          .put(0, validity, 0, (rows + Byte.SIZE - 1) / Byte.SIZE);
    }
  }

  private static VarHandle buffer(Class<?> owner, String name) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, ByteBuffer.class);
    } catch (ReflectiveOperationException e) {
      throw otherDriver("lacks " + owner.getSimpleName() + "." + name, e);
    }
  }

  private static Method nativeInterrupt() {
    try {
      Method method =
          Class.forName("org.duckdb.DuckDBNative")
              .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
      method.setAccessible(true);
      return method;
    } catch (ReflectiveOperationException e) {
      throw otherDriver("cannot be interrupted", e);
    }
  }

  private static LinkageError otherDriver(String difference, @Nullable Throwable cause) {
    return new LinkageError(
        "Pintail needs duckdb_jdbc %sx, but the one on the class path %s."
            .formatted(SERIES, difference),
        cause);
  }
}
