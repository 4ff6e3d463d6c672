package dev.pintail.cli.internal.command;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.scan.FeedCursor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** A file that remembers how far a table's changes have been handed over. */
record CursorFile(Path path) {
  private static final String TABLE = "table_uuid";
  private static final String SNAPSHOT = "snapshot_id";
  private static final String TIME = "snapshot_time";

  /** Two runs that overlap, as those of cron may, would both hand over the same changes. */
  void whileLocked(Runnable work) {
    Path lock = path.resolveSibling("." + path.getFileName() + ".lock");
    try (FileChannel held =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      // A run that has just ended leaves a byte in the file that it deleted, which locks no one
      // out.
      if (held.tryLock() == null || held.size() > 0) {
        throw ErrorCode.CONFLICT.error(
            "Another run of pintail changes is using the cursor %s. Wait for it to end, or give"
                + " each consumer a cursor of its own.",
            path);
      }
      try {
        work.run();
      } finally {
        if (lock.toFile().delete()) {
          held.write(ByteBuffer.allocate(1));
        }
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Empty if there is no such file yet. */
  Optional<FeedCursor> read() {
    try {
      if (JsonParser.parseString(Files.readString(path)) instanceof JsonObject stored
          && stored.get(TABLE) instanceof JsonPrimitive table
          && stored.get(SNAPSHOT) instanceof JsonPrimitive snapshot) {
        return Optional.of(
            new FeedCursor(
                UUID.fromString(table.getAsString()),
                snapshot.getAsLong(),
                stored.get(TIME) instanceof JsonPrimitive time
                    ? Instant.parse(time.getAsString())
                    : null));
      }
      throw notACursor();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (JsonParseException
        | DateTimeException
        | IllegalArgumentException
        | CharacterCodingException e) {
      throw notACursor();
    } catch (IOException e) {
      throw ErrorCode.STORAGE.error(e, "Cannot read the cursor %s: %s", path, e.getMessage());
    }
  }

  /** After a crash the file has the old cursor or the new, and never half of one. */
  void write(FeedCursor cursor) {
    JsonObject stored = new JsonObject();
    stored.addProperty(TABLE, cursor.table().toString());
    stored.addProperty(SNAPSHOT, cursor.snapshot());
    stored.addProperty(TIME, Objects.toString(cursor.time(), null));
    Path draft = path.resolveSibling("." + path.getFileName() + "." + UUID.randomUUID());
    try {
      Files.writeString(
          draft, stored + "\n", StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
      Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      draft.toFile().delete();
      throw unwritable(e);
    }
  }

  private LakeException unwritable(IOException cause) {
    return ErrorCode.STORAGE.error(
        cause,
        "Cannot write the cursor %s. Check that its folder exists and is writable. (%s)",
        path,
        cause.getMessage());
  }

  private LakeException notACursor() {
    return ErrorCode.INVALID_ARGUMENT.error(
        "%s is not a cursor that pintail changes has written. Name a new file to start one.", path);
  }
}
