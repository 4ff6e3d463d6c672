package dev.pintail.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** The terminal of this process. */
public final class Terminals {
  private Terminals() {}

  /** Whether a person is typing, even if the results go to a file. */
  public static boolean isInteractive() {
    return isTerminal(SystemStream.Input);
  }

  static boolean showsResults() {
    return isTerminal(SystemStream.Output);
  }

  static Terminal open() throws IOException {
    return TerminalBuilder.builder()
        .system(true)
        .provider(TerminalBuilder.PROP_PROVIDER_JNI)
        .encoding(UTF_8)
        .stdinEncoding(UTF_8)
        .stdoutEncoding(UTF_8)
        .stderrEncoding(UTF_8)
        // Probing for this waits for an answer, and can swallow what was typed ahead.
        .graphemeCluster(false)
        .dumb(true)
        .build();
  }

  private static boolean isTerminal(SystemStream stream) {
    try {
      return TerminalProvider.load(TerminalBuilder.PROP_PROVIDER_JNI).isSystemStream(stream);
    } catch (IOException | LinkageError noNativeLibrary) {
      return System.console() != null;
    }
  }
}
