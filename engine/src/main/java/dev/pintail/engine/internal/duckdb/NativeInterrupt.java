package dev.pintail.engine.internal.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBConnection;

/**
 * Interrupts a connection in any phase of a statement. The driver's own {@code cancel} needs a
 * statement, of which there is none until planning is over.
 */
public final class NativeInterrupt {
  private static final Field HANDLE;
  private static final Method INTERRUPT;

  static {
    try {
      HANDLE = DuckDBConnection.class.getDeclaredField("connRef");
      INTERRUPT =
          Class.forName("org.duckdb.DuckDBNative")
              .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
      HANDLE.setAccessible(true);
      INTERRUPT.setAccessible(true);
    } catch (ReflectiveOperationException e) {
      throw VectorBuffers.otherDriver(e);
    }
  }

  private NativeInterrupt() {}

  /** The caller sees to it that the connection is not closed meanwhile. */
  public static void send(DuckDBConnection connection) {
    try {
      INTERRUPT.invoke(null, HANDLE.get(connection));
    } catch (ReflectiveOperationException e) {
      throw VectorBuffers.otherDriver(e);
    }
  }
}
