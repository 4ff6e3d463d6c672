package dev.pintail.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A new folder that is deleted, with all in it, on closing. */
public record Scratch(Path path) implements AutoCloseable {
  static Scratch temporary() throws IOException {
    return new Scratch(Files.createTempDirectory("pintail-bench"));
  }

  public static Scratch under(Path parent) throws IOException {
    return new Scratch(Files.createTempDirectory(Files.createDirectories(parent), "scratch"));
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
