package dev.pintail.internal.catalog.state;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.embedded.CatalogFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A catalog file is known by its inode, which a rename keeps and a copy does not, even one at the
 * same path of another machine. Where files have no inodes, the path must do.
 */
final class FileSite implements Site {
  private static final String FILE = "file_inode";
  private static final String FOLDER = "folder_inode";

  private final CatalogFile file;
  private final Path path;
  private final Path folder;

  FileSite(CatalogFile file) {
    this.file = file;
    this.path = file.identity();
    this.folder = requireNonNull(path.getParent());
  }

  @Override
  public String incarnation() {
    return attribute(path, "ino");
  }

  @Override
  public Map<String, String> facts() {
    return Map.of(FILE, attribute(path, "ino"), FOLDER, attribute(folder, "ino"));
  }

  @Override
  public Optional<String> difference(Origin origin, Map<String, String> recorded) {
    Path first = origin.catalogFile();
    if (file.isInMemory()) {
      return Optional.empty();
    }
    if (first == null) {
      return Optional.of("it was copied from a database server");
    }
    Optional<Boolean> sameInode = hasRecordedInode(path, recorded.get(FILE));
    if (CatalogFile.isSame(first, path)) {
      return sameInode.orElse(true)
          ? Optional.empty()
          : Optional.of("it is a copy of the file that was at " + first);
    }
    return sameInode.orElse(false) && !Files.exists(first)
        ? Optional.empty()
        : Optional.of("it is a copy of " + first);
  }

  @Override
  public boolean cameWith(String dataPath, Origin origin, Map<String, String> recorded) {
    Path firstCatalog = origin.catalogFile();
    Path firstData = origin.dataDirectory();
    if (firstCatalog == null || firstData == null || !Origin.isLocal(dataPath)) {
      return false;
    }
    Path data = Origin.real(dataPath);
    if (Files.exists(data) && !attribute(data, "dev").equals(attribute(folder, "dev"))) {
      return false; // A disk that is mounted in the folder may be the original's.
    }
    if (CatalogFile.isSame(data, firstData)) {
      // A folder that was restored in its old place is a new one.
      return path.equals(firstCatalog)
          && !hasRecordedInode(folder, recorded.get(FOLDER)).orElse(true)
          && data.startsWith(folder);
    }
    // A backup of the catalog that lay in the folder has come along too, but under another name.
    return isNamedAfterCatalog(dataPath)
        || (path.getFileName().equals(firstCatalog.getFileName())
            && data.equals(LakeFolder.mirror(firstCatalog, firstData, path)));
  }

  @Override
  public boolean isNamedAfterCatalog(String dataPath) {
    return Origin.isLocal(dataPath) && Origin.real(dataPath).equals(CatalogFile.folderBeside(path));
  }

  private static Optional<Boolean> hasRecordedInode(Path path, @Nullable String recorded) {
    String inode = attribute(path, "ino");
    return recorded == null || recorded.isEmpty() || inode.isEmpty()
        ? Optional.empty()
        : Optional.of(inode.equals(recorded));
  }

  private static String attribute(Path path, String name) {
    try {
      return Files.getAttribute(path, "unix:" + name).toString();
    } catch (IOException | UnsupportedOperationException unknown) {
      return "";
    }
  }
}
