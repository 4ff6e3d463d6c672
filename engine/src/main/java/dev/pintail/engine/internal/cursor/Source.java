package dev.pintail.engine.internal.cursor;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Takes a running query's rows from the driver, in one form. */
interface Source {
  /** Some consecutive rows. */
  interface Batch {
    int rows();

    /** About how much memory it takes. */
    long bytes();

    void write(OutputStream out) throws IOException;

    default void free() {}
  }

  /**
   * The next batch, cut to {@code maxRows}; null after the last.
   *
   * @param ahead whether this batch and the one before must stay readable as others are fetched
   */
  @Nullable Batch fetch(long maxRows, boolean ahead) throws SQLException, IOException;

  /** Whether fetching ahead costs nothing extra. */
  boolean likesToRunAhead();

  /** The inverse of {@link Batch#write}. */
  Batch read(InputStream in) throws IOException;

  /** Called when nothing more will be fetched. */
  void finish() throws IOException;
}
