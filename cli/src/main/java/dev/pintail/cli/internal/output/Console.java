package dev.pintail.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.LakeException;
import dev.pintail.model.value.Counts;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.InvalidPathException;
import java.util.concurrent.locks.ReentrantLock;

/** Standard output for results and standard error for messages, both in UTF-8 in any locale. */
public final class Console {
  /** Something to print. */
  public interface Content {
    void writeTo(Writer out) throws IOException;
  }

  private final Writer out;
  private final PrintWriter err;
  private boolean stackTraces;
  private boolean exactCsv;
  private volatile boolean errorsMuted;
  private final ReentrantLock writing = new ReentrantLock();
  private boolean statusShown;

  public Console(Writer out, Writer err) {
    this.out = out;
    this.err = new PrintWriter(err, true);
  }

  /** Not {@code System.out}, which hides a failed write. */
  public static Console system() {
    return new Console(writer(FileDescriptor.out), writer(FileDescriptor.err));
  }

  public void showStackTraces(boolean show) {
    stackTraces = show;
  }

  public void printExactCsv(boolean exact) {
    exactCsv = exact;
  }

  /** Whether text in CSV is left as it is, even if a spreadsheet would run it. */
  public boolean printsExactCsv() {
    return exactCsv;
  }

  /** Says that so many values in CSV have got an apostrophe. */
  public void noteGuarded(long count) {
    if (count > 0) {
      note(
          "Put an apostrophe before %s that a spreadsheet could run as a formula. --exact leaves all text as it is."
              .formatted(Counts.of(count, "value")));
    }
  }

  public void muteErrors() {
    errorsMuted = true;
  }

  public void print(String text) {
    print(writer -> writer.write(text));
  }

  public void print(Content content) {
    writing.lock();
    try {
      clearStatus();
      try {
        content.writeTo(out);
      } finally {
        out.flush();
      }
    } catch (IOException e) {
      throw new OutputFailure(e);
    } finally {
      writing.unlock();
    }
  }

  /**
   * Shows a line on the terminal until anything else is printed, unless something is being printed.
   */
  void showStatus(String line) {
    if (writing.tryLock()) {
      try {
        synchronized (err) {
          statusShown = true;
          // With wrapping off, a narrow terminal cuts the line and does not leave a part behind.
          err.append("\r\u001b[?7l")
              .append(Printable.line(line))
              .append("\u001b[K\u001b[?7h")
              .flush();
        }
      } finally {
        writing.unlock();
      }
    }
  }

  /** It waits for no printing, which has cleared the line already and may be stuck on a pipe. */
  void clearStatus() {
    synchronized (err) {
      if (statusShown) {
        statusShown = false;
        err.append("\r\u001b[K").flush();
      }
    }
  }

  public void note(String message) {
    synchronized (err) {
      clearStatus();
      err.println(Printable.lines(Passwords.hide(message)));
    }
  }

  public void error(String message) {
    if (!errorsMuted) {
      note("Error: " + message);
    }
  }

  public void error(Throwable failure) {
    StringWriter message = new StringWriter().append(explain(failure));
    if (stackTraces) {
      failure.printStackTrace(new PrintWriter(message.append('\n')));
    }
    error(message.toString().strip());
  }

  private static String explain(Throwable failure) {
    if (failure instanceof LakeException || failure instanceof OutputFailure) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof InvalidPathException path) {
      return "%s is not a valid path in this locale. Try LC_ALL=C.UTF-8."
          .formatted(path.getInput());
    }
    if (failure instanceof OutOfMemoryError) {
      return "Java ran out of memory. Give it more, as in PINTAIL_JAVA_OPTS=-Xmx8g.";
    }
    if (failure instanceof LinkageError) {
      return "Cannot load a library. Check that the temporary directory is writable and lets code run. --debug shows more. (%s)"
          .formatted(failure);
    }
    return "Internal error, which is a bug in Pintail: %s. --debug shows where.".formatted(failure);
  }

  private static Writer writer(FileDescriptor descriptor) {
    return new BufferedWriter(
        new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8), 1 << 16);
  }
}
