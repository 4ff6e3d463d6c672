package dev.pintail.catalog;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.LakePaths;
import dev.pintail.model.Options;
import dev.pintail.storage.LocalStorage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where this process finds a lake's files, and whether they are this catalog's to delete. */
public final class DataLocation {
  private static final int MAX_LEVELS_ABOVE_CATALOG = 3;

  private final Optional<Origin> origin;
  private final Optional<CatalogFile> file;
  private final boolean overridden;
  private final @Nullable String storedDataPath;
  private final String dataPath;

  DataLocation(Options options, LakeConfig config, Dialect dialect, Optional<Origin> origin) {
    this.origin = origin;
    this.file = dialect.file();
    this.overridden = config.overrideDataPath() && config.dataPath() != null;
    Optional<String> stored = options.global(Options.DATA_PATH).map(LakePaths::asDirectory);
    Optional<String> given = Optional.ofNullable(config.dataPath()).map(LakePaths::asDirectory);
    if (!overridden && given.isPresent() && stored.isPresent() && !given.equals(stored)) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "The DATA_PATH \"%s\" does not match the lake's own, \"%s\". Leave it out, or add OVERRIDE_DATA_PATH true."
              .formatted(given.get(), stored.get()));
    }
    this.storedDataPath = stored.orElse(null);
    this.dataPath =
        given
            .filter(unused -> overridden || stored.isEmpty())
            .or(() -> stored.map(this::anchored))
            .orElseThrow(
                () ->
                    new LakeException(
                        ErrorCode.CORRUPT,
                        "The lake does not say where its files are. Give a DATA_PATH."));
  }

  public String dataPath() {
    return dataPath;
  }

  /**
   * Whether the catalog is a copy of one that may still exist, and so shares any file outside its
   * own data path.
   */
  public boolean isCopy() {
    return original().isPresent() || isRestored();
  }

  /** Refuses if the data path is that of the lake from which this catalog was copied. */
  public void requireOwnFiles() {
    if (isRestored() && hasOriginalDataPath()) {
      throw new LakeException(
          ErrorCode.IN_USE,
          "No file was deleted: this catalog is a copy, restored or cloned, but its data path is still the original's, \"%s\". Attach it with its own DATA_PATH and OVERRIDE_DATA_PATH true. Or, if the original is gone for good, run this in PostgreSQL and attach again: %s"
              .formatted(dataPath, Origin.CLAIM));
    }
    Optional<Path> original = original().filter(unused -> hasOriginalDataPath());
    Optional<Path> ownFolder = origin.isPresent() || overridden ? Optional.empty() : nearerFolder();
    if (original.isPresent() || ownFolder.isPresent()) {
      String evidence =
          original
              .map(path -> "is a copy of " + path)
              .orElseGet(() -> "seems to be a copy, with its files in " + ownFolder.orElseThrow());
      throw new LakeException(
          ErrorCode.IN_USE,
          "No file was deleted: this catalog %s, but its data path is still the original's, \"%s\". Attach the copy with its own DATA_PATH and OVERRIDE_DATA_PATH true."
              .formatted(evidence, dataPath));
    }
  }

  private boolean isRestored() {
    return origin.filter(Origin::restored).isPresent();
  }

  private boolean hasOriginalDataPath() {
    return Origin.isLocal(dataPath)
        ? Origin.real(dataPath).equals(origin.orElseThrow().dataDirectory())
        : !overridden || dataPath.equals(storedDataPath);
  }

  private Optional<Path> original() {
    return origin
        .map(Origin::catalogFile)
        .filter(Files::exists)
        .filter(
            first ->
                file.filter(
                        now ->
                            !CatalogFile.identity(now.path()).equals(CatalogFile.identity(first)))
                    .isPresent());
  }

  /**
   * For a lake that has no record of its origin: a folder near the catalog whose path ends as the
   * data path does, unless the nearest is the data path.
   */
  private Optional<Path> nearerFolder() {
    if (file.isEmpty() || !Origin.isLocal(dataPath)) {
      return Optional.empty();
    }
    Path data = Origin.real(dataPath);
    Path above = CatalogFile.identity(file.get().path()).getParent();
    for (int level = 0;
        above != null && level < MAX_LEVELS_ABOVE_CATALOG && !data.startsWith(above);
        level++, above = above.getParent()) {
      for (int start = 0; start < data.getNameCount(); start++) {
        Path candidate = above.resolve(data.subpath(start, data.getNameCount()));
        if (Files.isDirectory(candidate) && !CatalogFile.identity(candidate).equals(data)) {
          return Optional.of(candidate);
        }
      }
    }
    return Optional.empty();
  }

  /**
   * To DuckDB, a relative data path depends on the working directory. We keep it where it was,
   * relative to the catalog.
   */
  private String anchored(String stored) {
    if (!Origin.isLocal(stored) || LocalStorage.toPath(stored).isAbsolute()) {
      return stored;
    }
    Optional<Path> catalog = file.map(found -> CatalogFile.identity(found.path()));
    Optional<Path> recorded =
        origin.map(
            first ->
                first.catalogFile() == null || first.dataDirectory() == null || catalog.isEmpty()
                    ? first.dataDirectory()
                    : catalog
                        .get()
                        .resolveSibling(
                            requireNonNull(first.catalogFile().getParent())
                                .relativize(first.dataDirectory()))
                        .normalize());
    Optional<Path> besideCatalog =
        catalog
            .map(path -> path.resolveSibling(path.getFileName() + ".files"))
            .filter(folder -> LocalStorage.toPath(stored).endsWith(folder.getFileName()));
    Path here = Origin.real(stored);
    return recorded
        .or(() -> besideCatalog)
        .filter(
            folder ->
                !Origin.real(folder.toString()).equals(here)
                    && (Files.isDirectory(folder) || !Files.isDirectory(here)))
        .map(folder -> LakePaths.asDirectory(folder.toString()))
        .orElse(stored);
  }
}
