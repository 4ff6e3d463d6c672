package dev.pintail.sql.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.model.LakeException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** The program of a {@link WriterProcess}. It answers each line of input with one of output. */
final class WriterMain implements Calls.Interceptor {
  static final String DONE = "done";
  static final String ALARM = "alarm";
  static final String SEPARATOR = "\t";

  private final BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private int momentsLeft = -1;
  private boolean stallsAtAlarm;
  private boolean writing;

  public static void main(String[] arguments) throws IOException {
    new WriterMain().serve(Path.of(arguments[0]));
  }

  private void serve(Path scratch) throws IOException {
    try (LocalWriter writer = new LocalWriter(scratch, this)) {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        String[] parts = line.split(SEPARATOR, -1);
        try {
          if (parts[0].equals(ALARM)) {
            momentsLeft = Integer.parseInt(parts[1]);
            stallsAtAlarm = Boolean.parseBoolean(parts[2]);
          } else {
            writer.run(parts);
          }
          System.out.println(DONE);
        } catch (LakeException e) {
          System.out.println(e.code() + SEPARATOR + e.getMessage().replace('\n', ' '));
        }
      }
    }
  }

  /** The moments that count are just before and just after each call that changes something. */
  @Override
  public synchronized Object around(Calls.Call call, Callable<Object> real) throws Exception {
    boolean counts = call.changes() || (writing && call.commits());
    writing = !call.commits() && (writing || (call.toCatalog() && call.changes()));
    if (!counts) {
      return real.call();
    }
    passMoment();
    Object result = real.call();
    passMoment();
    return result;
  }

  private void passMoment() throws IOException {
    if (momentsLeft >= 0 && momentsLeft-- == 0) {
      System.out.println(ALARM);
      if (stallsAtAlarm) {
        input.readLine();
      }
    }
  }
}
