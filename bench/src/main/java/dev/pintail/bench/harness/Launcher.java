package dev.pintail.bench.harness;

import java.io.File;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts each contender's JVM with its own class path, which bench/run has left under {@code home}.
 */
public record Launcher(Path home, List<String> pintailOptions, List<String> commonOptions) {
  public Launcher withHeap(String size) {
    return new Launcher(home, pintailOptions, List.of("-Xmx" + size));
  }

  public boolean isInstalled(Contender contender) {
    return Files.exists(classPathFile(contender))
        && (contender != Contender.REFERENCE
            || Database.EXTENSIONS.stream()
                .allMatch(name -> Files.exists(extensions().resolve(name + ".duckdb_extension"))));
  }

  public <T extends AutoCloseable> Worker<T> start(Contender contender, Factory<T> subject)
      throws IOException {
    try (Scratch folder = Scratch.temporary();
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      Path socket = folder.path().resolve("link");
      server.bind(UnixDomainSocketAddress.of(socket));
      Process process =
          new ProcessBuilder(command(contender, socket)).redirectErrorStream(true).start();
      Thread relay = new Thread(() -> relayOutput(process, server));
      relay.setDaemon(true);
      relay.start();
      return new Worker<>(contender.title(), process, server.accept(), subject);
    } catch (ClosedChannelException e) {
      throw new IOException(contender.title() + ": the JVM did not start", e);
    }
  }

  /**
   * Keeps standard output for the table, and ends the wait for a JVM that dies before it connects.
   */
  private static void relayOutput(Process process, ServerSocketChannel server) {
    try (server) {
      process.getInputStream().transferTo(System.err);
    } catch (IOException e) {
      // Ending a process closes its output.
    }
  }

  private List<String> command(Contender contender, Path socket) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--add-opens=java.base/java.nio=ALL-UNNAMED");
    command.add("-D" + Database.EXTENSIONS_PROPERTY + "=" + extensions());
    command.addAll(commonOptions);
    if (contender == Contender.PINTAIL) {
      command.addAll(pintailOptions);
    }
    Path libraries = classPathFile(contender);
    String classPath =
        String.join(
            File.pathSeparator,
            home.resolve("target/classes").toString(),
            libraries.resolveSibling("classes").toString(),
            Files.readString(libraries).strip());
    command.addAll(List.of("-cp", classPath, WorkerMain.class.getName(), socket.toString()));
    return command;
  }

  private Path classPathFile(Contender contender) {
    return home.resolve(
        switch (contender) {
          case PINTAIL, FLOOR -> "target/classpath";
          case REFERENCE -> "peers/reference/target/classpath";
          case ICEBERG -> "peers/iceberg/target/classpath";
        });
  }

  private Path extensions() {
    return home.resolve("target/extensions");
  }
}
