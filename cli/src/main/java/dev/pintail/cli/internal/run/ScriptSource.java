package dev.pintail.cli.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** SQL text, and the name by which messages call it. */
public record ScriptSource(String name, String text) {
  public static ScriptSource file(String name) {
    try (InputStream contents = Files.newInputStream(Path.of(name))) {
      return read(name, contents);
    } catch (NoSuchFileException e) {
      throw unreadable(name, "there is no such file", e);
    } catch (AccessDeniedException e) {
      throw unreadable(name, "permission denied", e);
    } catch (InvalidPathException e) {
      throw unreadable(name, "the name is not valid in this locale. Try LC_ALL=C.UTF-8", e);
    } catch (IOException e) {
      throw unreadable(name, String.valueOf(e.getMessage()), e);
    }
  }

  public static ScriptSource standardInput() {
    try {
      return read("standard input", System.in);
    } catch (IOException e) {
      throw unreadable("standard input", String.valueOf(e.getMessage()), e);
    }
  }

  /** Refuses what is not UTF-8, where {@code new String} would replace it. */
  public static String decode(byte[] bytes) throws CharacterCodingException {
    return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
  }

  /** Leaves out the text, which may hold a secret. */
  @Override
  public String toString() {
    return name;
  }

  private static ScriptSource read(String name, InputStream contents) throws IOException {
    try {
      return new ScriptSource(name, decode(contents.readAllBytes()));
    } catch (CharacterCodingException e) {
      throw unreadable(name, "it is not UTF-8 text. Save it as UTF-8", e);
    }
  }

  private static LakeException unreadable(String name, String reason, Exception cause) {
    return ErrorCode.INVALID_ARGUMENT.error(cause, "Cannot read %s: %s.", name, reason);
  }
}
