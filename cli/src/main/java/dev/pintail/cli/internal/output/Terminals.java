package dev.pintail.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** The terminal of this process. */
public final class Terminals {
  /** The second runs stty and test, for where JLine's native library cannot be loaded. */
  private static final List<String> PROVIDERS =
      List.of(TerminalBuilder.PROP_PROVIDER_JNI, TerminalBuilder.PROP_PROVIDER_EXEC);

  /** Asked only when needed, as it loads a library. */
  private static final class Output {
    static final boolean IS_TERMINAL = isTerminal(SystemStream.Output);
  }

  private Terminals() {}

  /** Whether a person is typing, even if the results go to a file. */
  public static boolean isInteractive() {
    return isTerminal(SystemStream.Input);
  }

  public static boolean showsResults() {
    return Output.IS_TERMINAL;
  }

  /** Whether standard error is a terminal on which a line can be drawn again. */
  static boolean showsStatus() {
    String kind = System.getenv("TERM");
    return kind != null && !kind.equals("dumb") && isTerminal(SystemStream.Error);
  }

  public static Terminal open() throws IOException {
    return TerminalBuilder.builder()
        .system(true)
        .providers(String.join(",", PROVIDERS))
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
    for (String provider : PROVIDERS) {
      try {
        return TerminalProvider.load(provider).isSystemStream(stream);
      } catch (IOException | LinkageError unavailable) {
        // The next one may work.
      }
    }
    return false;
  }
}
