package dev.pintail.bridge.internal.source;

import static java.util.stream.Collectors.toSet;

import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.storage.Parallel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of another format.
 *
 * @param location its directory, which is absolute and ends in a slash
 * @param versions oldest first, and at least one
 */
public record SourceTable(String location, @Nullable String comment, List<SourceVersion> versions) {

  /** The versions since the last one that has lost a file to the source's own cleanup. */
  List<SourceVersion> readableVersions(Workbench bench) {
    Set<String> missing = ConcurrentHashMap.newKeySet();
    Parallel.forEach(
        versions.stream()
            .flatMap(version -> version.changed().stream())
            .flatMap(SourceTable::pathsOf)
            .collect(toSet()),
        Workbench.PARALLEL_FILES,
        path -> {
          bench.checkCancelled().run();
          if (bench.storage().find(path).isEmpty()) {
            missing.add(path);
          }
        });
    Map<String, String> broken = new HashMap<>();
    int first = 0;
    for (int i = 0; i < versions.size(); i++) {
      versions.get(i).removed().forEach(broken::remove);
      for (SourceFile file : versions.get(i).changed()) {
        broken.compute(
            file.stored().path(),
            (path, old) -> pathsOf(file).filter(missing::contains).findAny().orElse(null));
      }
      first = broken.isEmpty() ? first : i + 1;
    }
    if (!broken.isEmpty()) {
      throw ErrorCode.STORAGE.error(
          "The table at \"%s\" needs the file \"%s\", which does not exist.",
          location, broken.values().iterator().next());
    }
    return Stream.concat(
            Stream.of(SourceVersion.fold(versions.subList(0, first + 1))),
            versions.stream().skip(first + 1L))
        .toList();
  }

  private static Stream<String> pathsOf(SourceFile file) {
    return Stream.concat(
        Stream.of(file.stored().path()),
        file.deletes().stream().flatMap(deletes -> Stream.ofNullable(deletes.path())));
  }
}
