package dev.pintail.cli.internal.shell;

import dev.pintail.sql.SqlStatement;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.jline.reader.impl.history.DefaultHistory;

/** A history that only its owner can read, and that never records what may hold a secret. */
final class PrivateHistory extends DefaultHistory {
  /** Creates the history file in this directory, if need be. */
  static Path prepareFile(Path directory) throws IOException {
    Files.createDirectories(directory);
    restrict(directory, "rwx------");
    Path file = directory.resolve("history");
    try {
      Files.createFile(file);
    } catch (FileAlreadyExistsException fromEarlierRun) {
      // Restricted again below, in case it was copied here.
    }
    restrict(file, "rw-------");
    return file;
  }

  @Override
  public void add(Instant time, String line) {
    if (SqlStatement.split(line).stream().noneMatch(SqlStatement::mayHoldSecret)) {
      super.add(time, line);
    }
  }

  /** JLine trims the file by replacing it. */
  @Override
  protected void trimHistory(Path file, int entries) throws IOException {
    super.trimHistory(file, entries);
    restrict(file, "rw-------");
  }

  private static void restrict(Path path, String permissions) throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
  }
}
