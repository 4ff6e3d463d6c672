package dev.pintail.bench.harness;

import java.io.IOException;
import java.io.Serializable;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;

/**
 * The far end of a {@link Worker}: makes the subject, then answers requests until it is told to
 * stop.
 */
final class WorkerMain {
  enum Signal {
    DONE,
    STOP
  }

  /** An exception as text, since its class may be missing at the other end. */
  record Failure(String summary) implements Serializable {}

  private WorkerMain() {}

  public static void main(String[] args) throws IOException {
    System.setOut(System.err);
    ProcessHandle.current().parent().ifPresent(WorkerMain::exitWith);
    Link link = new Link(SocketChannel.open(UnixDomainSocketAddress.of(args[0])));
    try {
      serve(link);
    } catch (Throwable failure) {
      failure.printStackTrace(System.err);
      link.send(new Failure(failure.toString()));
      System.exit(1);
    }
    System.exit(0);
  }

  /** An abandoned worker must not go on using the machine. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static void exitWith(ProcessHandle parent) {
    parent.onExit().thenRun(() -> System.exit(1));
  }

  @SuppressWarnings("unchecked") // Worker's type parameter ties the requests to the factory.
  private static void serve(Link link) throws Exception {
    try (AutoCloseable subject = ((Factory<AutoCloseable>) link.receive()).create()) {
      link.send(Signal.DONE);
      while (link.receive() instanceof Worker.Request<?, ?> request) {
        link.send(((Worker.Request<AutoCloseable, ?>) request).apply(subject));
      }
    }
  }
}
