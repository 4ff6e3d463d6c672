package dev.pintail.internal.catalog.postgres;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.util.Map;
import java.util.Properties;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;
import org.postgresql.PGProperty;

/**
 * Sockets with libpq's keep-alive settings, which go to a chosen address while TLS and GSSAPI go on
 * checking the host's name. It is public for PostgreSQL's driver, which makes it by name.
 */
public final class PostgresSockets extends SocketFactory {
  private static final String ADDRESS = "pintail.address";
  private static final Map<LibpqKey, SocketOption<Integer>> KEEP_ALIVE =
      Map.of(
          LibpqKey.KEEPALIVES_IDLE, ExtendedSocketOptions.TCP_KEEPIDLE,
          LibpqKey.KEEPALIVES_INTERVAL, ExtendedSocketOptions.TCP_KEEPINTERVAL,
          LibpqKey.KEEPALIVES_COUNT, ExtendedSocketOptions.TCP_KEEPCOUNT);

  private final Properties properties;

  public PostgresSockets(Properties properties) {
    this.properties = properties;
  }

  static void configure(Properties properties, PostgresAddress address, InetAddress resolved) {
    PGProperty.SOCKET_FACTORY.set(properties, PostgresSockets.class.getName());
    PGProperty.TCP_KEEP_ALIVE.set(
        properties, Integer.parseInt(address.get(LibpqKey.KEEPALIVES, "1")) != 0);
    properties.setProperty(ADDRESS, resolved.getHostAddress());
    KEEP_ALIVE.keySet().forEach(key -> properties.setProperty(key.name(), address.get(key, "0")));
  }

  @Override
  public Socket createSocket() throws IOException {
    InetAddress chosen = InetAddress.getByName(properties.getProperty(ADDRESS));
    Socket socket =
        new Socket() {
          @Override
          public OutputStream getOutputStream() throws IOException {
            return new UtcLogin(super.getOutputStream());
          }

          @Override
          public void connect(SocketAddress named, int timeout) throws IOException {
            super.connect(
                new InetSocketAddress(chosen, ((InetSocketAddress) named).getPort()), timeout);
          }
        };
    try {
      for (Map.Entry<LibpqKey, SocketOption<Integer>> option : KEEP_ALIVE.entrySet()) {
        int value = Integer.parseInt(properties.getProperty(option.getKey().name()));
        if (value > 0 && socket.supportedOptions().contains(option.getValue())) {
          socket.setOption(option.getValue(), value);
        }
      }
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    Socket socket = createSocket();
    socket.connect(InetSocketAddress.createUnresolved(host, port));
    return socket;
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket(host.getHostAddress(), port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException("The driver binds its sockets itself.");
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    return createSocket(host.getHostAddress(), port, local, localPort);
  }
}
