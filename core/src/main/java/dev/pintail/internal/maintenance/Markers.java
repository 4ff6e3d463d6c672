package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.state.OwnerRecord;
import dev.pintail.model.ErrorCode;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names that catalogs have left in a data path, to show that they own it. On a disk each is an
 * empty directory, so that whoever counts or reads all files there meets none but the lake's.
 */
record Markers(Storage storage, String directory) {
  /** No schema has this directory, as a name with a dot never becomes one. */
  public static final String DIRECTORY = "_pintail.owner/";

  /** Ends the marker of a catalog whose user has said that no other lake may delete there. */
  static final String SOLE = ".sole";

  /** Of one catalog's markers, the last in this order stays, whichever cleanup removes the rest. */
  static final Comparator<String> ORDER =
      Comparator.<String, Boolean>comparing(name -> name.endsWith(SOLE))
          .thenComparingLong(Markers::numberOf)
          .thenComparing(Comparator.naturalOrder());

  private static final Pattern NUMBER = Pattern.compile("\\.(\\d{1,18})\\.");

  /** A name that was never used, with a higher number than the recorded ones. */
  static String next(OwnerRecord record, boolean sole) {
    long number = 1 + record.markers().stream().mapToLong(Markers::numberOf).max().orElse(0);
    return record.lakeId() + "." + number + "." + UUID.randomUUID() + (sole ? SOLE : "");
  }

  static long numberOf(String name) {
    Matcher number = NUMBER.matcher(name);
    return number.find() ? Long.parseLong(number.group(1)) : 0;
  }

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
