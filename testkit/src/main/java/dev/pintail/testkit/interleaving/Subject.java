package dev.pintail.testkit.interleaving;

import java.util.List;
import java.util.function.Function;

/**
 * A lake under test, which is open at two sites that have caches of their own. A failure of any of
 * its methods is a {@link Refusal}.
 */
public interface Subject extends AutoCloseable {
  int SITES = 2;

  /** An open transaction. Closing it rolls it back. */
  interface Session extends AutoCloseable {
    Statements on(String table);

    void savepoint();

    /** Goes back to the last savepoint, and ends it. */
    void rollbackToSavepoint();

    void commit();

    @Override
    void close();
  }

  /** A row as a scan gives it. */
  record Stored(Row row, long rowId) {}

  /** An entry of the change feed. An update makes two. */
  record Change(long snapshot, boolean inserted, Stored stored) {}

  /** Takes its snapshot at once. */
  Session begin(int site);

  void setInliningLimit(int rows);

  long newestSnapshot(int site);

  /** The unexpired ones, oldest first. */
  List<Long> snapshots();

  /** Gives the rows of each table, by its name. */
  Function<String, List<Stored>> at(int site, long snapshot);

  /** At the newest snapshot, by the catalog's counts. */
  long count(int site, String table);

  /** Both ends are inclusive. */
  List<Change> changes(int site, String table, long first, long last);

  void expire(int site, List<Long> snapshots);

  /** Deletes the files that no snapshot needs any more, and gives them. */
  List<String> cleanUp(int site);

  /** The same for files that were never committed, those of open transactions too. */
  List<String> deleteOrphans(int site);

  /** The problems that {@code verify} finds. */
  List<String> verify();

  @Override
  void close();

  /** A lake whose calls to its storage and its catalog can be reached. */
  interface Exposed extends Subject {
    /** Its commit has neither guards nor the mark of a blind append, and its merge may renumber. */
    Session beginAsDuckDb(int site);

    /** The fault waits until {@link #calmDown}. */
    void arm(Fault fault);

    /** Until {@link #calmDown}, this runs before each storage call of this thread but its own. */
    void interruptWith(Runnable intruder);

    /** Gives whether a call has failed. */
    boolean calmDown();
  }
}
