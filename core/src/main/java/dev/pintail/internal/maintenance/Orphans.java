package dev.pintail.internal.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.FileInventory;
import dev.pintail.internal.storage.LocalStorage;
import dev.pintail.model.file.FileNamer;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Picks, from the files that the catalog does not know, those that are the lake's leftovers. Users
 * keep their own files below the data path too, and so may other lakes.
 */
final class Orphans {
  private static final int SCHEMA_AND_TABLE = 2;

  private final Storage storage;
  private final String dataPath;
  private final FileNamer namer;
  private final List<Storage.Entry> listing;
  private final FilesInUse inUse;
  private final FileInventory inventory;
  private final Set<String> namesInUse;
  private final boolean duckDbWritesHere;
  private final Map<String, Boolean> isOtherDataPath = new HashMap<>();

  Orphans(Upkeep lake) {
    Catalog catalog = lake.catalog();
    this.storage = lake.storage();
    this.dataPath = catalog.dataPath();
    this.namer = catalog.namer();
    // Listed first, so that a file that is committed meanwhile counts as in use.
    this.listing = storage.list(dataPath);
    this.inUse = catalog.read(new FilesInUse(lake, true)::refresh);
    this.inventory = catalog.read(session -> new FileInventory(session, dataPath));
    this.namesInUse = inUse.paths().stream().map(LakePaths::fileName).collect(toSet());
    this.duckDbWritesHere = namesInUse.stream().anyMatch(this::isNamedByDuckDb);
    for (Storage.Entry file : listing) {
      int marker = file.path().lastIndexOf("/" + Markers.DIRECTORY);
      if (marker > 0) {
        isOtherDataPath.put(file.path().substring(0, marker + 1), true);
      }
    }
  }

  FilesInUse inUse() {
    return inUse;
  }

  /** With {@code shared}, another lake is known to use the same data path. */
  List<String> find(Deletion deletion, boolean shared) {
    return listing.stream()
        .filter(file -> file.modified().isBefore(deletion.cutoff()))
        .map(Storage.Entry::path)
        .filter(path -> isLeftover(path, deletion, shared))
        .filter(path -> !inUse.contains(path) && !isInNestedLake(path))
        .toList();
  }

  private boolean isLeftover(String path, Deletion deletion, boolean shared) {
    boolean asked = !shared && deletion.deliberate();
    return switch (namer.ownerOf(path)) {
      case THIS_LAKE -> isWhereWritersPutIt(path) && !isCopyOfFileInUse(path);
      case ANOTHER_LAKE -> false;
      case UNKNOWN_LAKE -> asked && duckDbWritesHere && isAmongTables(path);
      case NO_LAKE ->
          (!shared && LocalStorage.isStaged(path))
              || (asked && path.endsWith(".parquet") && isAmongTables(path));
    };
  }

  /** Such a name does not tell a leftover from a file that another lake is using. */
  boolean isNamedByDuckDb(String path) {
    return namer.ownerOf(path) == FileNamer.Owner.UNKNOWN_LAKE;
  }

  private boolean isAmongTables(String path) {
    return inventory.isInTableDirectory(path) || inventory.isDirectlyInSchemaDirectory(path);
  }

  /** The table may have been dropped and forgotten, or never committed. */
  private boolean isWhereWritersPutIt(String path) {
    String directory = LakePaths.parent(path);
    List<String> names = Arrays.asList(directory.substring(dataPath.length()).split("/", -1));
    long aboveAnyPartition =
        names.stream().takeWhile(name -> !name.isEmpty() && !name.contains("=")).count();
    return aboveAnyPartition == SCHEMA_AND_TABLE
        || LocalStorage.isStaged(path)
        || inventory.isTableDirectory(
            dataPath + String.join("/", names.subList(0, (int) aboveAnyPartition)));
  }

  /** A writer never uses a name twice, so the user has made it. */
  private boolean isCopyOfFileInUse(String path) {
    return namesInUse.contains(LakePaths.fileName(path));
  }

  private boolean isInNestedLake(String path) {
    return IntStream.range(dataPath.length(), path.length())
        .filter(end -> path.charAt(end) == '/')
        .mapToObj(end -> path.substring(0, end + 1))
        .anyMatch(directory -> isOtherDataPath.computeIfAbsent(directory, this::hasLocalMarkers));
  }

  private boolean hasLocalMarkers(String directory) {
    return !storage.isRemote(directory)
        && Files.isDirectory(LocalFile.pathOf(directory + Markers.DIRECTORY));
  }
}
