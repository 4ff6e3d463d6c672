package dev.pintail.bench.harness;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;

/**
 * Carries objects between two JVMs. It is a socket because profilers and JVM logs use standard
 * output.
 */
final class Link {
  private final ObjectOutputStream out;
  private final ObjectInputStream in;

  Link(SocketChannel channel) throws IOException {
    out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    out.flush();
    in = new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
  }

  void send(Object message) throws IOException {
    out.reset();
    out.writeObject(message);
    out.flush();
  }

  Object receive() throws IOException {
    try {
      return in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
