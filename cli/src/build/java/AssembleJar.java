import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finishes pintail.jar. The shade plugin would compress DuckDB's 240 MB of native libraries again,
 * so we start from a copy of DuckDB's jar and add the rest. Shade also keeps only one file of each
 * name, so each library's licence and notice go to a folder of their own.
 */
final class AssembleJar {
  public static void main(String[] args) throws IOException {
    Path shaded = Path.of(args[0]);
    List<Path> libraries =
        Stream.of(args[1].split(File.pathSeparator))
            .map(Path::of)
            .filter(Files::isRegularFile)
            .toList();
    Path licence = Path.of(args[2]);
    Path target = Path.of(args[3]);

    Path duckDb =
        libraries.stream()
            .filter(jar -> name(jar).startsWith("duckdb_jdbc"))
            .findAny()
            .orElseThrow();
    Path draft = Files.copy(duckDb, shaded.resolveSibling("draft.jar"), REPLACE_EXISTING);
    try (FileSystem jar = FileSystems.newFileSystem(draft)) {
      addAll(shaded, jar);
      add(licence, jar.getPath("META-INF/LICENSE"));
      for (Path library : libraries) {
        addNotices(library, jar.getPath("META-INF/licenses", name(library)));
      }
    }
    // A process that is running keeps the old file.
    Files.move(draft, target, ATOMIC_MOVE);
  }

  private static void addAll(Path source, FileSystem jar) throws IOException {
    try (FileSystem contents = FileSystems.newFileSystem(source);
        Stream<Path> paths = Files.walk(contents.getPath("/"))) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        add(file, jar.getPath(file.toString()));
      }
    }
  }

  private static void addNotices(Path library, Path folder) throws IOException {
    try (FileSystem contents = FileSystems.newFileSystem(library)) {
      for (String directory : List.of("/", "META-INF")) {
        try (DirectoryStream<Path> notices =
            Files.newDirectoryStream(contents.getPath(directory), "*{LICENSE,NOTICE}*")) {
          for (Path notice : notices) {
            add(notice, folder.resolve(notice.getFileName().toString()));
          }
        }
      }
    }
  }

  private static void add(Path file, Path entry) throws IOException {
    Files.createDirectories(entry.getParent());
    Files.copy(file, entry, REPLACE_EXISTING);
  }

  private static String name(Path jar) {
    return jar.getFileName().toString().replaceFirst("\\.jar$", "");
  }
}
