package dev.pintail.sql;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A pipe of this process, with the path that a shell's {@code <(command)} would give it. For Linux.
 */
final class OpenPipe implements AutoCloseable {
  final String path;
  private final Pipe pipe;

  OpenPipe() throws IOException {
    Map<String, Path> before = pipes();
    pipe = Pipe.open();
    Map<String, Path> added = pipes();
    added.keySet().removeAll(before.keySet());
    path = added.values().iterator().next().toString();
  }

  /** Returns once a reader has taken all but a buffer's worth. */
  void write(byte[] bytes) throws IOException {
    for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
      pipe.sink().write(rest);
    }
  }

  void end() throws IOException {
    pipe.sink().close();
  }

  @Override
  public void close() throws IOException {
    end();
    pipe.source().close();
  }

  private static Map<String, Path> pipes() throws IOException {
    Map<String, Path> pipes = new HashMap<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/dev/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          // They are listed in order, and the reading end has the lower number.
          pipes.putIfAbsent(Files.readSymbolicLink(descriptor).toString(), descriptor);
        } catch (NoSuchFileException closedMeanwhile) {
          // It was another thread's.
        }
      }
    }
    pipes.keySet().removeIf(target -> !target.startsWith("pipe:"));
    return pipes;
  }
}
