package dev.pintail.bridge.internal.source;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One version of a source table, as a change to the one before.
 *
 * @param label such as "Delta version 3"
 * @param facts about the version, for programs to read
 * @param changed the files that are new, or have other deletes
 * @param removed by path
 */
public record SourceVersion(
    String label,
    Map<String, String> facts,
    List<SourceColumn> columns,
    List<SourceFile> changed,
    Set<String> removed) {

  /** The first versions of a table as one, under the name of the last of them. */
  static SourceVersion fold(List<SourceVersion> versions) {
    Map<String, SourceFile> files = new LinkedHashMap<>();
    for (SourceVersion version : versions) {
      version.removed.forEach(files::remove);
      version.changed.forEach(file -> files.put(file.stored().path(), file));
    }
    SourceVersion last = versions.get(versions.size() - 1);
    return new SourceVersion(
        last.label, last.facts, last.columns, List.copyOf(files.values()), Set.of());
  }
}
