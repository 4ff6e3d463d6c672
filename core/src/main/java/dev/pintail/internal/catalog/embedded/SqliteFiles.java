package dev.pintail.internal.catalog.embedded;

import dev.pintail.internal.catalog.connection.Link;
import dev.pintail.model.Cancellation;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A SQLite database and the files beside it. They are looked at but never opened, since closing a
 * descriptor would release all of this process's locks on its file.
 */
final class SqliteFiles {
  /** How far a file's time may lag behind the clock, where it has fractions and where not. */
  private static final Duration FINE_TICK = Duration.ofMillis(20);

  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  private final String description;
  private final Path database;
  private final Path log;

  /**
   * A database that no program has open, for a user who must not make the files through which
   * SQLite's readers and writers meet. It is read without locks, for as long as it stays the same.
   */
  final class AtRest {
    private final List<FileStamp> stamps = stamps();

    String uriQuery() {
      return hasLog() ? "?vfs=" + (isWindows() ? "win32" : "unix") + "-none" : "?immutable=1";
    }

    /** Such a log has lost its index, which SQLite then builds in memory. */
    boolean hasLog() {
      return stamps.get(1).size() > 0;
    }

    boolean isUnchanged() {
      return stamps.equals(stamps());
    }

    /** Waits until any further change would give the database another time. */
    private void settle() {
      Instant modified = stamps.get(0).modified();
      Duration tick = modified.get(ChronoField.NANO_OF_SECOND) == 0 ? COARSE_TICK : FINE_TICK;
      Duration age = Duration.between(modified, Instant.now());
      if (age.abs().compareTo(tick) < 0) {
        Cancellation.pause(tick.minus(age));
      }
    }
  }

  SqliteFiles(String description, Path database) {
    this.description = description;
    this.database = database;
    this.log = Path.of(database + "-wal");
  }

  /** Files that a mere reader made would also lock the database's owner out. */
  boolean mayMakeFiles() {
    return EmbeddedDialect.mayChange(database);
  }

  static boolean isWritable(Path database) {
    return EmbeddedDialect.mayChange(database)
        || Stream.of("", "-wal", "-shm").allMatch(end -> Files.isWritable(Path.of(database + end)));
  }

  /** Null if SQLite can open the database in the usual way. */
  @Nullable AtRest atRest() {
    if (mayMakeFiles()) {
      return null;
    }
    AtRest state = new AtRest();
    boolean hasLogAndIndex = state.stamps.get(1).exists() && state.stamps.get(2).exists();
    if (hasLogAndIndex || state.stamps.get(3).exists()) {
      return null;
    }
    state.settle();
    return state;
  }

  /** For a connection that has just read the database, and so has its log open. */
  Link link(Connection connection) {
    FileStamp openDatabase = FileStamp.of(database);
    FileStamp openLog = FileStamp.of(log);
    return new Link(connection, () -> isCurrent(openDatabase, openLog), false);
  }

  private boolean isCurrent(FileStamp openDatabase, FileStamp openLog) {
    FileStamp now = FileStamp.of(database);
    FileStamp logNow = openLog.exists() ? FileStamp.of(log) : openLog;
    if (!now.exists()) {
      throw ErrorCode.NOT_FOUND.error(
          "The catalog %s was deleted or moved while it was open.", description);
    }
    if (now.isSameFile(openDatabase)) {
      if (!logNow.isSameFile(openLog)) {
        throw unsafe("lost its -wal file while it was open");
      }
      return true;
    }
    if (logNow.size() > 0 && logNow.isSameFile(openLog)) {
      throw unsafe(
          "was replaced while it was open, and the -wal and -shm files beside it are still those of"
              + " the old file. Delete these two");
    }
    return false;
  }

  private LakeException unsafe(String what) {
    return ErrorCode.CORRUPT.error(
        "The catalog %s %s. The safe way to restore an open catalog is sqlite3's .restore.",
        description, what);
  }

  private List<FileStamp> stamps() {
    return Stream.of("", "-wal", "-shm", "-journal")
        .map(end -> FileStamp.of(Path.of(database + end)))
        .toList();
  }

  private static boolean isWindows() {
    return System.getProperty("os.name").startsWith("Windows");
  }
}
