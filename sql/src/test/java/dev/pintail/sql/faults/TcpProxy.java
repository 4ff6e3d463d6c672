package dev.pintail.sql.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Stands between a test's client and its server on loopback, and lets the test meddle. */
final class TcpProxy implements AutoCloseable {
  /** Decides what becomes of the bytes that a client has just sent. */
  interface Rule {
    Rule FORWARD = (link, request) -> link.forward(request);

    void apply(Link link, byte[] request) throws IOException;
  }

  /** Decides whether the client gets these bytes from the server, and any that follow. */
  interface ReplyRule {
    boolean lets(byte[] reply) throws IOException;
  }

  private interface Action {
    void run() throws IOException;
  }

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ServerSocket listener;
  private volatile Rule rule = Rule.FORWARD;

  TcpProxy(int serverPort) {
    try {
      listener = new ServerSocket(0, 50, loopback);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    untilClosed(
        () -> {
          while (true) {
            new Link(listener.accept(), new Socket(loopback, serverPort)).start();
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  void use(Rule newRule) {
    rule = newRule;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }

  private void untilClosed(Action action) {
    threads.execute(
        () -> {
          try {
            action.run();
          } catch (IOException closed) {
            // One end has hung up, which is how every connection ends.
          }
        });
  }

  /** One client's connection. */
  final class Link {
    private final Socket client;
    private final Socket server;
    private volatile ReplyRule replyRule = reply -> true;
    private volatile boolean abandoned;

    private Link(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void forward(byte[] request) throws IOException {
      if (!abandoned) {
        server.getOutputStream().write(request);
      }
    }

    void onReply(ReplyRule newRule) {
      replyRule = newRule;
    }

    /** Whenever the server speaks and the condition holds, the connection is cut instead. */
    void dropReplyIf(BooleanSupplier condition) {
      onReply(
          reply -> {
            boolean drop = condition.getAsBoolean();
            if (drop) {
              cut();
            }
            return !drop;
          });
    }

    /** Gives the client a last reply, and lets it finish sending so that it gets to read it. */
    void answer(byte[] reply) throws IOException {
      abandoned = true;
      client.getOutputStream().write(reply);
      client.shutdownOutput();
    }

    /** Ends the connection as the client sees it. The server has yet to notice. */
    void cutClient() throws IOException {
      client.close();
    }

    void cut() throws IOException {
      try (server) {
        client.close();
      }
    }

    private void start() throws IOException {
      for (Socket socket : Set.of(client, server)) {
        socket.setTcpNoDelay(true);
        sockets.add(socket);
      }
      untilClosed(this::relayRequests);
      untilClosed(this::relayReplies);
    }

    private void relayRequests() throws IOException {
      byte[] buffer = new byte[1 << 16];
      for (int size; (size = client.getInputStream().read(buffer)) > 0; ) {
        rule.apply(this, Arrays.copyOf(buffer, size));
      }
      cut();
    }

    private void relayReplies() throws IOException {
      byte[] buffer = new byte[1 << 16];
      for (int size; (size = server.getInputStream().read(buffer)) > 0; ) {
        if (!replyRule.lets(Arrays.copyOf(buffer, size))) {
          return;
        }
        client.getOutputStream().write(buffer, 0, size);
      }
      cut();
    }
  }
}
