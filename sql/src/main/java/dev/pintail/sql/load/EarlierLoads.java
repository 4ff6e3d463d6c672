package dev.pintail.sql.load;

import dev.pintail.model.LakePaths;
import dev.pintail.model.LoadedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells whether a file has been loaded into a table before. */
final class EarlierLoads {
  private final Set<LoadedFile> all;
  private final Set<String> paths = new HashSet<>();
  private final Map<String, List<String>> pathsByContent = new HashMap<>();
  private final Set<String> pathsNow;

  /** {@code pathsNow} are those of the files of this load. */
  EarlierLoads(Set<LoadedFile> all, Set<String> pathsNow) {
    this.all = all;
    this.pathsNow = pathsNow;
    for (LoadedFile file : all) {
      paths.add(file.path());
      pathsByContent.computeIfAbsent(file.sha256(), unused -> new ArrayList<>()).add(file.path());
    }
  }

  /**
   * The path under which the file was loaded. It may have been moved since, but two days' files can
   * have the same rows, so it must have kept its name.
   */
  Optional<String> find(LoadedFile file) {
    if (all.contains(file)) {
      return Optional.of(file.path());
    }
    return withContentOf(file)
        .filter(
            path ->
                !pathsNow.contains(path)
                    && LakePaths.fileName(path).equals(LakePaths.fileName(file.path()))
                    && LakePaths.hiveValues(path).equals(LakePaths.hiveValues(file.path())))
        .findFirst();
  }

  /** For a file that is loaded, although it may repeat rows. */
  Optional<String> warning(LoadedFile file) {
    return withContentOf(file)
        .findFirst()
        .map("The same content was loaded before, from %s."::formatted)
        .or(
            () ->
                Optional.of(
                        "The file has changed since it was last loaded. The rows that it had then"
                            + " stay in the table; --key would replace them.")
                    .filter(unused -> paths.contains(file.path())));
  }

  private Stream<String> withContentOf(LoadedFile file) {
    return pathsByContent.getOrDefault(file.sha256(), List.of()).stream().sorted();
  }
}
