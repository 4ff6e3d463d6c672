package dev.pintail.production;

import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** A proxy of the test store that counts the bytes that come back from it. */
final class Meter implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong received = new AtomicLong();

  Meter() throws IOException {
    threads.execute(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  long bytesDuring(Runnable work) {
    long before = received.get();
    work.run();
    return received.get() - before;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket store = new Socket(listener.getInetAddress(), TestS3.shared().port());
        threads.execute(() -> relay(client, store, new AtomicLong()));
        threads.execute(() -> relay(store, client, received));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void relay(Socket from, Socket to, AtomicLong count) {
    byte[] buffer = new byte[64 << 10];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        count.addAndGet(length);
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException closed) {
      // The other direction has ended.
    }
  }
}
