package dev.pintail.internal.maintenance;

import dev.pintail.internal.storage.LocalStorage;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.LocalFile;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/**
 * Directories through which one deletion takes local files. Once anyone has removed them, it can
 * take no more, however long it has stalled. Each lies beside its files, so on their disk.
 */
record Trash(String deletionId, List<String> paths) {
  /** Before the deletion is recorded, so that it never undoes a {@link #remove}. */
  void create() {
    for (Path directory : directories()) {
      try {
        if (!Files.isDirectory(directory)) { // It may have two spellings.
          Files.createDirectory(directory);
        }
      } catch (NoSuchFileException filesAreGone) {
        // Should they come back, taking them fails.
      } catch (IOException e) {
        throw ErrorCode.STORAGE.error(e, "Cannot delete in \"%s\": %s", directory.getParent(), e);
      }
    }
  }

  /** Gives the path at which to delete the file, or nothing if the trash has been removed. */
  Optional<String> take(String path) {
    Path file = LocalFile.pathOf(path);
    Path taken = directoryFor(path).resolve(LakePaths.fileName(path));
    try {
      if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new FileSystemException(path, null, "it is a directory");
      }
      Files.move(file, taken, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        return Optional.empty();
      }
    } catch (IOException e) {
      throw ErrorCode.STORAGE.error(e, "Cannot delete \"%s\": %s", path, e);
    }
    return Optional.of(taken.toString());
  }

  /** Returns whether all of it is gone. */
  boolean remove() {
    directories().stream().filter(Files::exists).forEach(LocalFile::deleteScratch);
    return directories().stream().allMatch(Files::notExists);
  }

  private List<Path> directories() {
    return paths.stream().map(this::directoryFor).distinct().toList();
  }

  private Path directoryFor(String path) {
    return LocalFile.pathOf(LakePaths.parent(path) + LocalStorage.STAGING + deletionId);
  }
}
