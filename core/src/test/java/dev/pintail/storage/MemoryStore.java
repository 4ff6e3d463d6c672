package dev.pintail.storage;

import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.StoredFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;

/** The least that a module for another kind of store has to bring. */
public final class MemoryStore implements ObjectStore, ObjectStore.Provider {
  final Map<String, byte[]> objects = new ConcurrentSkipListMap<>();
  int reads;

  @Override
  public List<String> schemes() {
    return List.of("mem");
  }

  @Override
  public String identity(String path) {
    return path;
  }

  @Override
  public void check(Map<String, String> secret) {}

  @Override
  public ObjectStore open(Function<String, Map<String, String>> secrets) {
    return new MemoryStore();
  }

  @Override
  public Optional<Head> head(String path) {
    return Optional.ofNullable(objects.get(path))
        .map(
            bytes ->
                new Head(
                    new Storage.Entry(path, bytes.length, Instant.EPOCH), Arrays.toString(bytes)));
  }

  @Override
  public List<Storage.Entry> list(String directory) {
    return objects.keySet().stream()
        .filter(path -> path.startsWith(directory))
        .map(path -> head(path).orElseThrow().entry())
        .toList();
  }

  @Override
  public byte[] read(StoredFile file, String version, LocalFile.Range range) {
    reads++;
    int start = Math.toIntExact(range.offset());
    return Arrays.copyOfRange(objects.get(file.path()), start, start + (int) range.length());
  }

  @Override
  public void write(String path, Path content, Checksum checksum) {
    try {
      objects.put(path, Files.readAllBytes(content));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void delete(Collection<String> paths) {
    paths.forEach(objects::remove);
  }

  @Override
  public String serverOf(String path) {
    return "memory";
  }

  @Override
  public void close() {}
}
