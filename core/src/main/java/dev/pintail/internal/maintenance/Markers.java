package dev.pintail.internal.maintenance;

import dev.pintail.model.ErrorCode;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The names that catalogs have left in a data path, to show that they own it. On a disk each is an
 * empty directory, so that whoever counts or reads all files there meets none but the lake's.
 */
record Markers(Storage storage, String directory) {
  /** No schema has this directory, as a name with a dot never becomes one. */
  public static final String DIRECTORY = "_pintail.owner/";

  public static Markers in(Storage storage, String dataPath) {
    return new Markers(storage, dataPath + DIRECTORY);
  }

  public List<String> names() {
    // File managers and sync programs leave hidden files of their own.
    return entries().stream().filter(name -> !name.startsWith(".")).toList();
  }

  public void add(String name) {
    if (storage.isRemote(directory)) {
      storage.write(directory + name, new byte[0]);
    } else {
      storage.createDirectory(directory + name);
    }
  }

  public void remove(Collection<String> names) {
    storage.delete(names.stream().map(directory::concat).toList());
  }

  private List<String> entries() {
    if (storage.isRemote(directory)) {
      return storage.list(directory).stream()
          .map(file -> file.path().substring(directory.length()))
          .toList();
    }
    Path local = LocalFile.pathOf(directory);
    if (Files.notExists(local)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(local)) {
      return entries.map(entry -> entry.getFileName().toString()).toList();
    } catch (IOException | UncheckedIOException e) {
      throw ErrorCode.STORAGE.error(e, "Cannot list \"%s\": %s", directory, e);
    }
  }
}
