package dev.pintail.cli.internal.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Standard output refused a write. */
public final class OutputFailure extends RuntimeException {
  private static final int FILE_TYPE_MASK = 0xF000;
  private static final int PIPE = 0x1000;

  OutputFailure(IOException cause) {
    super("Cannot write to standard output: " + cause.getMessage(), cause);
  }

  /** Whether the reader has only had enough, as {@code head} does. */
  public boolean isClosedPipe() {
    // Java gives no error number, and the text is in the user's language.
    return String.valueOf(getMessage()).contains("Broken pipe") || outputIsPipe();
  }

  private static boolean outputIsPipe() {
    try {
      return Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") instanceof Integer mode
          && (mode & FILE_TYPE_MASK) == PIPE;
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }
}
