package dev.pintail.engine.internal.duckdb;

import org.duckdb.DuckDBConnection;

/** Interrupts a connection in any phase of a statement. */
public final class NativeInterrupt {
  private NativeInterrupt() {}

  public static void send(DuckDBConnection connection) {
    DriverInternals.interrupt(connection);
  }
}
