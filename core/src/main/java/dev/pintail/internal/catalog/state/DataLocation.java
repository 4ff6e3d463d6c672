package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.FileInventory;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.LocalFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where this process finds a lake's files. */
public final class DataLocation {
  private final String dataPath;
  private final String stored;
  private final boolean overridden;
  private volatile LakeFolder.Whereabouts own;

  public DataLocation(Options options, LakeConfig config, Optional<LakeFolder.Whereabouts> found) {
    Optional<String> given = Optional.ofNullable(config.dataPath()).map(LakePaths::asDirectory);
    this.own =
        found
            .or(() -> given.map(path -> new LakeFolder.Whereabouts(path, null, false)))
            .orElseThrow(
                () ->
                    ErrorCode.CORRUPT.error(
                        "The lake does not say where its files are. Give a DATA_PATH."));
    this.stored =
        options.global(Options.DATA_PATH).map(LakePaths::asDirectory).orElse(own.dataPath());
    if (!config.overrideDataPath() && given.isPresent() && !isOwn(given.get())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The DATA_PATH \"%s\" does not match the lake's own, \"%s\". Leave it out, or add"
              + " OVERRIDE_DATA_PATH true.",
          given.get(), own.dataPath());
    }
    this.overridden = config.overrideDataPath() && given.isPresent();
    this.dataPath = overridden ? Origin.absolute(given.orElseThrow()) : own.dataPath();
  }

  public String dataPath() {
    return dataPath;
  }

  /** Whether the stored data path would lead DuckDB to other files than the lake's own. */
  public boolean isOutdated() {
    return own.outdated() && !isElsewhere();
  }

  public boolean isOverridden() {
    return overridden;
  }

  /** Whether the lake was attached with another data path than its own. */
  boolean isElsewhere() {
    return overridden && !Origin.isSamePlace(dataPath, own.dataPath());
  }

  /** A few of the files that the data path in use should have. */
  public List<String> someFiles(CatalogSession session) {
    return new FileInventory(session, dataPath).sample().stream().map(dataPath::concat).toList();
  }

  /**
   * Looks at the disk, and gives the write that makes the data path in use the stored one, and
   * takes along the files that moved with it.
   */
  public Consumer<CatalogSession> prepareToStore(CatalogSession reading) {
    Path before = own.before();
    List<String> former =
        List.of(stored, before == null ? own.dataPath() : LakePaths.asDirectory(before.toString()));
    Map<String, Boolean> found = new HashMap<>();
    Predicate<String> look =
        path -> found.computeIfAbsent(path, file -> Files.exists(LocalFile.pathOf(file)));
    new MovedFiles(former, dataPath, look).updates(reading);
    return session -> {
      Writes writes =
          new MovedFiles(former, dataPath, path -> found.getOrDefault(path, false))
              .updates(session);
      OptionStore.set(writes, OptionKey.global(Options.DATA_PATH), dataPath);
      writes.applyTo(session);
    };
  }

  /** To be called once the write of {@link #prepareToStore} has been committed. */
  public void markStored() {
    own = new LakeFolder.Whereabouts(dataPath, null, false);
  }

  /** The data path without any override. */
  String lakesOwnPath() {
    return own.dataPath();
  }

  static boolean isGone(String dataPath) {
    return Origin.isLocal(dataPath) && !Files.isDirectory(LocalFile.pathOf(dataPath));
  }

  /**
   * A relative path is stored as an absolute one, so the statement that created the lake must still
   * attach it, also from another working directory.
   */
  private boolean isOwn(String given) {
    String canonical = Origin.canonical(own.dataPath());
    return Stream.of(stored, own.dataPath()).anyMatch(given::equals)
        || Origin.canonical(given).equals(canonical)
        || (Origin.isRelative(given)
            && Origin.isLocal(canonical)
            && Path.of(canonical).endsWith(LocalFile.pathOf(given).normalize()));
  }
}
