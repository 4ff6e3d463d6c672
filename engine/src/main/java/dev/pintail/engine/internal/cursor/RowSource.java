package dev.pintail.engine.internal.cursor;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.Cursor.Heading;
import dev.pintail.engine.internal.cursor.Source.Batch;
import dev.pintail.engine.internal.duckdb.DriverInternals;
import dev.pintail.model.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBResultSet;
import org.duckdb.DuckDBResultSetMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Gives batches whose values are read one by one. The engine prints nested values, at a high cost,
 * and only those of the batch that it gave last. So a result that has any is not fetched ahead,
 * unless it must be.
 */
final class RowSource implements Source {
  static final class Chunk implements Batch, Serializable {
    final Vector[] vectors;
    private final int rows;
    private final AtomicReferenceArray<String @Nullable []> texts;
    private long bytes;

    private Chunk(Object[] driversVectors, long maxRows) throws SQLException {
      vectors = new Vector[driversVectors.length];
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] = new Vector(driversVectors[i]);
        bytes += vectors[i].bytes();
      }
      rows = (int) Math.min(maxRows, vectors[0].nulls.length);
      texts = new AtomicReferenceArray<>(vectors.length);
    }

    @Override
    public int rows() {
      return rows;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public void write(OutputStream out) throws IOException {
      try (ObjectOutputStream objects = new ObjectOutputStream(out)) {
        objects.writeObject(this);
      }
    }
  }

  private final DuckDBResultSet result;
  private final int[] printedByEngine;
  private @Nullable Chunk last;

  RowSource(DuckDBResultSet result, List<Heading> columns) {
    this.result = result;
    this.printedByEngine =
        IntStream.range(0, columns.size())
            .filter(i -> Vector.isPrintedByEngine(formOf(columns.get(i).type())))
            .toArray();
  }

  @Override
  public synchronized @Nullable Batch fetch(long maxRows, boolean ahead) throws SQLException {
    printLastIf(ahead);
    last = null;
    Object[] vectors = maxRows > 0 ? DriverInternals.fetch(result) : new Object[0];
    if (vectors.length > 0) {
      last = new Chunk(vectors, maxRows);
    }
    printLastIf(ahead);
    return last;
  }

  @Override
  public boolean likesToRunAhead() {
    return printedByEngine.length == 0;
  }

  @Override
  public Batch read(InputStream in) throws IOException {
    try (ObjectInputStream objects = new ObjectInputStream(in)) {
      return (Chunk) objects.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  @Override
  public synchronized void finish() {
    last = null;
  }

  /** The text of each value in a column that the engine prints. */
  String[] texts(Chunk chunk, int column) throws SQLException {
    String[] texts = chunk.texts.get(column);
    return texts != null ? texts : print(chunk, column);
  }

  private void printLastIf(boolean needed) throws SQLException {
    for (int i = 0; needed && last != null && i < printedByEngine.length; i++) {
      print(last, printedByEngine[i]);
    }
  }

  private synchronized String[] print(Chunk chunk, int column) throws SQLException {
    if (chunk.texts.get(column) == null) {
      if (!chunk.equals(last)) {
        throw Cancellation.failure();
      }
      chunk.texts.set(column, DriverInternals.printLastFetched(result, column));
    }
    return requireNonNull(chunk.texts.get(column));
  }

  /** A geometry's name may give its coordinate system. */
  private static DuckDBColumnType formOf(String type) {
    return DuckDBResultSetMetaData.TypeNameToType(type.startsWith("GEOMETRY(") ? "GEOMETRY" : type);
  }
}
