package dev.pintail.cli.internal.output;

import java.io.IOException;
import java.io.Writer;

/** Writes results in one format. */
public interface Printer {
  void print(Rows rows, Writer out) throws IOException;

  /** Reports how many rows a statement changed. A format for programs leaves this out. */
  default void printChanged(long count, Writer out) throws IOException {}
}
