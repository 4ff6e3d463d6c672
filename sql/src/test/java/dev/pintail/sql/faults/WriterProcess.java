package dev.pintail.sql.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.storage.LocalFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A SQL session in a process of its own. */
final class WriterProcess implements Writer, AutoCloseable {
  private final Path temporary;
  private final Process process;
  private final PrintWriter requests;
  private final BufferedReader replies;

  /** Returns at once, while the process is still starting. */
  WriterProcess(Path scratch) {
    try {
      // The drivers unpack their libraries here, and a killed process cannot remove them.
      temporary = Files.createTempDirectory(scratch, "process");
      process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-XX:-UsePerfData",
                  "-Daws.disableEc2Metadata=true",
                  "-Djava.io.tmpdir=" + temporary,
                  "-cp",
                  System.getProperty("java.class.path"),
                  WriterMain.class.getName(),
                  scratch.toString())
              .redirectError(temporary.resolve("errors").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    requests = new PrintWriter(process.outputWriter(UTF_8), true);
    replies = process.inputReader(UTF_8);
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /**
   * Sets an alarm for a moment of the coming writes, counted from 0. {@link #run} kills the process
   * when it sounds.
   *
   * @param stall whether the process waits at that moment. If not, it dies somewhere beyond it
   */
  void killAt(int moment, boolean stall) {
    run(WriterMain.ALARM, Integer.toString(moment), Boolean.toString(stall));
  }

  @Override
  public void run(List<String> statements) {
    requests.println(String.join(WriterMain.SEPARATOR, statements));
    String reply = nextReply();
    if (reply.equals(WriterMain.ALARM)) {
      kill();
      throw new LakeException(ErrorCode.COMMIT_UNKNOWN, "The writer was killed.");
    }
    if (!reply.equals(WriterMain.DONE)) {
      String[] parts = reply.split(WriterMain.SEPARATOR, 2);
      throw new LakeException(ErrorCode.valueOf(parts[0]), parts[1]);
    }
  }

  /** With SIGKILL. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
    LocalFile.deleteScratch(temporary);
  }

  private String nextReply() {
    try {
      String reply = replies.readLine();
      if (reply == null) {
        throw new AssertionError(
            "The writer died: " + Files.readString(temporary.resolve("errors")));
      }
      return reply;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
