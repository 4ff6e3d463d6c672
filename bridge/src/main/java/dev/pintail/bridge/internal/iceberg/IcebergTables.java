package dev.pintail.bridge.internal.iceberg;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/** Finds and reads the metadata of Iceberg tables. */
public final class IcebergTables {
  static final String VERSION_HINT = "version-hint.text";

  private static final Pattern NUMBERED =
      Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json(\\.gz)?");

  private IcebergTables() {}

  public static boolean isMetadataFile(String path) {
    return path.endsWith(".metadata.json") || path.endsWith(".metadata.json.gz");
  }

  /** The metadata files of a table that keeps its versions without a catalog, by version. */
  static NavigableMap<Long, String> numberedFiles(Storage storage, String root) {
    NavigableMap<Long, String> files = new TreeMap<>();
    String directory = root + IcebergLog.METADATA;
    for (Storage.Entry file : storage.list(directory)) {
      Matcher name = NUMBERED.matcher(file.path().substring(directory.length()));
      if (name.matches()) {
        files.put(Long.parseLong(name.group(1)), file.path());
      }
    }
    return files;
  }

  /** Every file that the snapshots of some metadata files use, and those files themselves. */
  public static Set<String> filesUsedBy(Workbench bench, Collection<String> metadataFiles) {
    FileIO io = new StorageFileIO(bench);
    Set<String> used = new HashSet<>(metadataFiles);
    for (String file : metadataFiles) {
      reading(file, () -> addFiles(TableMetadataParser.read(io, file), io, used));
    }
    return used;
  }

  static Table open(TableMetadata metadata, FileIO io) {
    return new BaseTable(
        new StaticTableOperations(metadata, io), metadata.location(), report -> {});
  }

  private static Set<String> addFiles(TableMetadata table, FileIO io, Set<String> used) {
    for (Snapshot snapshot : table.snapshots()) {
      if (used.add(snapshot.manifestListLocation())) {
        for (ManifestFile manifest : snapshot.allManifests(io)) {
          if (used.add(manifest.path())) {
            forEach(ManifestFiles.readPaths(manifest, io, table.specsById()), used::add);
          }
        }
      }
    }
    return used;
  }

  static <T> void forEach(CloseableIterable<T> items, Consumer<T> action) {
    try (items) {
      items.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Turns the library's many exceptions into ours. {@code what} is the file or catalog read. */
  static <T> T reading(String what, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      Throwable root = e;
      while (!(root instanceof LakeException) && root.getCause() != null) {
        root = root.getCause();
      }
      if (root instanceof LakeException own) {
        throw own;
      }
      String message = requireNonNullElse(root.getMessage(), root.toString());
      throw new LakeException(
          codeOf(e),
          "Cannot read the Iceberg metadata of \"%s\": %s"
              .formatted(what, message.lines().findFirst().orElse("")),
          e);
    }
  }

  private static ErrorCode codeOf(RuntimeException e) {
    if (e instanceof NoSuchTableException || e instanceof NoSuchNamespaceException) {
      return ErrorCode.NOT_FOUND;
    }
    return e instanceof RESTException ? ErrorCode.CATALOG : ErrorCode.CORRUPT;
  }
}
