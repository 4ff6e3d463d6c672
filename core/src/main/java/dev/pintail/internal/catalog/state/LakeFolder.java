package dev.pintail.internal.catalog.state;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.embedded.CatalogFile;
import dev.pintail.internal.catalog.store.FileInventory;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.LocalFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds a local lake's files, which its stored data path may not name: the folder may have been
 * moved or copied since, and a relative path does not say what it is relative to.
 */
public final class LakeFolder {
  private static final int MAX_LEVELS_ABOVE_CATALOG = 3;

  private final CatalogSession session;
  private final Path catalog;
  private final String stored;
  private final Path named;
  private @Nullable List<String> someFiles;

  /**
   * Where the files are.
   *
   * @param before where the catalog has them, if they have left that place
   * @param outdated whether the stored path should be replaced, as it would mislead DuckDB
   */
  public record Whereabouts(String dataPath, @Nullable Path before, boolean outdated) {}

  private LakeFolder(CatalogSession session, Path catalog, String stored) {
    this.session = session;
    this.catalog = catalog;
    this.stored = stored;
    this.named = Origin.real(stored);
  }

  public static Whereabouts find(CatalogSession session, String stored, boolean madeByPintail) {
    Optional<CatalogFile> file = session.dialect().file();
    if (!Origin.isLocal(stored) || (file.isEmpty() && !Origin.isRelative(stored))) {
      return new Whereabouts(stored, null, false);
    }
    Origin origin = Origin.read(session).orElse(new Origin(null, null, null));
    Path firstCatalog = origin.catalogFile();
    Path firstData = origin.dataDirectory();
    if (file.isEmpty()) {
      return new Whereabouts(anchored(stored, firstData), null, false);
    }
    LakeFolder folder = new LakeFolder(session, file.get().identity(), stored);
    return firstCatalog == null || firstData == null
        ? folder.withoutOrigin()
        : folder.from(firstCatalog, firstData, madeByPintail);
  }

  /** The directory that is to a catalog as the first data directory was to the first catalog. */
  static Path mirror(Path firstCatalog, Path firstData, Path catalog) {
    Path firstFolder = requireNonNull(firstCatalog.getParent());
    return firstFolder.getRoot().equals(firstData.getRoot())
        ? catalog.resolveSibling(firstFolder.relativize(firstData)).normalize()
        : firstData;
  }

  private Whereabouts from(Path firstCatalog, Path firstData, boolean madeByPintail) {
    boolean isDefault = firstData.equals(CatalogFile.folderBeside(firstCatalog));
    // A relative path that is not of Pintail's choosing stays, as DuckDB takes no other spelling in
    // ATTACH.
    boolean keptRelative = Origin.isRelative(stored) && !(isDefault && madeByPintail);
    if (!catalog.equals(firstCatalog)) {
      List<Path> candidates = new ArrayList<>();
      if (isDefault) {
        candidates.add(CatalogFile.folderBeside(catalog));
      }
      candidates.add(mirror(firstCatalog, firstData, catalog));
      boolean wasInFolder = firstData.startsWith(requireNonNull(firstCatalog.getParent()));
      for (Path candidate : candidates) {
        if (!Origin.real(candidate.toString()).equals(firstData)
            && (someFiles().isEmpty()
                ? wasInFolder && isStoredIn(firstData, candidate)
                : holdsAny(candidate))) {
          return new Whereabouts(directory(candidate), firstData, !keptRelative);
        }
      }
    }
    return new Whereabouts(
        anchored(stored, firstData), null, Origin.isRelative(stored) && !keptRelative);
  }

  /** False if the user has since stored a path of their own choice. */
  private boolean isStoredIn(Path firstData, Path candidate) {
    return Origin.isRelative(stored) || named.equals(firstData) || named.equals(candidate);
  }

  /** For a lake that DuckDB made, a folder near the catalog whose path ends as the stored one. */
  private Whereabouts withoutOrigin() {
    boolean relative = Origin.isRelative(stored);
    Path beside = CatalogFile.folderBeside(catalog);
    if (!beside.equals(named)
        && (someFilesAreAllIn(beside)
            || (named.endsWith(beside.getFileName()) && someFiles().isEmpty()))) {
      return new Whereabouts(directory(beside), relative ? null : named, !relative);
    }
    Path tail = relative ? LocalFile.pathOf(stored).normalize() : named;
    Path above = catalog.getParent();
    for (int level = 0;
        above != null && level < MAX_LEVELS_ABOVE_CATALOG && (relative || !named.startsWith(above));
        level++, above = above.getParent()) {
      for (int start = 0; start < (relative ? 1 : tail.getNameCount()); start++) {
        Path candidate = above.resolve(tail.subpath(start, tail.getNameCount())).normalize();
        if (!Origin.real(candidate.toString()).equals(named)
            && someFilesAreAllIn(candidate)
            && (relative || !holdsAny(named) || hasTwinOfCatalog(candidate))) {
          return new Whereabouts(directory(candidate), relative ? null : named, !relative);
        }
      }
    }
    return new Whereabouts(Origin.absolute(stored), null, false);
  }

  /** If not, the candidate is only a backup of the files, and no copy of a whole lake. */
  private boolean hasTwinOfCatalog(Path candidate) {
    return Files.exists(named.resolve(candidate.relativize(catalog)).normalize());
  }

  private boolean holdsAny(Path directory) {
    return someFiles().stream().anyMatch(file -> Files.exists(directory.resolve(file)));
  }

  private boolean someFilesAreAllIn(Path directory) {
    return Files.isDirectory(directory)
        && !someFiles().isEmpty()
        && someFiles().stream().allMatch(file -> Files.exists(directory.resolve(file)));
  }

  private List<String> someFiles() {
    if (someFiles == null) {
      someFiles = new FileInventory(session, stored).sample();
    }
    return someFiles;
  }

  /** A relative path means what it meant at first, unless only the other reading exists. */
  private static String anchored(String stored, @Nullable Path first) {
    return Origin.isRelative(stored)
            && first != null
            && (Files.isDirectory(first) || !Files.isDirectory(Origin.real(stored)))
        ? directory(first)
        : Origin.absolute(stored);
  }

  private static String directory(Path path) {
    return LakePaths.asDirectory(path.toString());
  }
}
