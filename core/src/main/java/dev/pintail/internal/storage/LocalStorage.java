package dev.pintail.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.ObjectStore.Mismatch;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Files on a local or mounted disk. */
public final class LocalStorage implements Storage {
  public static final String STAGING = ".staging-";
  private static final Pattern STAGED =
      Pattern.compile("/" + Pattern.quote(STAGING) + "[0-9a-f-]{36}/");
  private static final int PARALLEL_SYNCS = 16;

  /** Whether a file is in a staging directory, which a writer that is killed leaves behind. */
  public static boolean isStaged(String path) {
    return STAGED.matcher(path).find();
  }

  @Override
  public void createDirectory(String directory) {
    try {
      Set<Path> changed = new LinkedHashSet<>();
      createDirectories(LocalFile.pathOf(directory).toAbsolutePath(), changed);
      changed.forEach(LocalStorage::syncDirectory);
    } catch (IOException e) {
      throw failure("create the directory", directory, e);
    }
  }

  @Override
  public Path createStagingDirectory(String directory) {
    // On the same disk as the destination, so that a move is a rename.
    createDirectory(directory);
    try {
      return Files.createDirectory(
          LocalFile.pathOf(directory).toAbsolutePath().resolve(STAGING + UUID.randomUUID()));
    } catch (IOException e) {
      throw failure("write to", directory, e);
    }
  }

  @Override
  public Map<String, Checksum> put(Map<String, Path> files) {
    Map<String, Checksum> checksums = new ConcurrentHashMap<>();
    // Each step is done for all files at once, so that one write of the journal serves many syncs.
    Parallel.forEach(
        files.entrySet(),
        PARALLEL_SYNCS,
        file -> {
          try (FileChannel channel = FileChannel.open(file.getValue(), StandardOpenOption.WRITE)) {
            checksums.put(file.getKey(), Integrity.of(file.getValue(), "write", file.getKey()));
            channel.force(true);
          } catch (IOException e) {
            throw failure("write", file.getKey(), e);
          }
        });
    Set<Path> changed = new LinkedHashSet<>();
    files.forEach(
        (path, staged) -> {
          Path target = LocalFile.pathOf(path).toAbsolutePath();
          Path parent = requireNonNull(target.getParent());
          try {
            createDirectories(parent, changed);
            Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
            changed.add(parent);
          } catch (IOException e) {
            throw failure("write", path, e);
          }
        });
    Parallel.forEach(changed, PARALLEL_SYNCS, LocalStorage::syncDirectory);
    return checksums;
  }

  @Override
  public boolean putIfAbsent(String path, Path file) {
    Path target = LocalFile.pathOf(path).toAbsolutePath();
    Path parent = requireNonNull(target.getParent());
    createDirectory(parent.toString());
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    } catch (IOException e) {
      throw failure("write", path, e);
    }
    try {
      // Unlike a rename, it never replaces a file.
      Files.createLink(target, file);
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException | UnsupportedOperationException noHardLinks) {
      return Storage.super.putIfAbsent(path, file);
    }
    syncDirectory(parent);
    delete(List.of(file.toString()));
    return true;
  }

  @Override
  public void transfer(StoredFile file, OutputStream destination) throws IOException {
    try (LocalFile local = open(file);
        InputStream bytes = Files.newInputStream(local.path())) {
      Integrity.pump(bytes, destination);
    }
  }

  @Override
  public LocalFile open(StoredFile file) {
    // Another whole Parquet file in its place would be read without complaint.
    if (find(file.path()).orElseThrow(() -> Mismatch.MISSING.of(file)).size() != file.size()) {
      throw Mismatch.WRONG_SIZE.of(file);
    }
    Path path = LocalFile.pathOf(file.path());
    return () -> path;
  }

  @Override
  public long readBudget() {
    return Long.MAX_VALUE;
  }

  @Override
  public boolean isRemote(String path) {
    return false;
  }

  @Override
  public Optional<Entry> find(String path) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(LocalFile.pathOf(path), BasicFileAttributes.class);
      return attributes.isRegularFile() ? Optional.of(entry(path, attributes)) : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  @Override
  public List<Entry> list(String directory) {
    List<Entry> entries = new ArrayList<>();
    try {
      Path root = LocalFile.pathOf(directory).toRealPath();
      Files.walkFileTree(
          root,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (attributes.isRegularFile()) {
                entries.add(
                    entry(
                        directory
                            + root.relativize(file).toString().replace(File.separatorChar, '/'),
                        attributes));
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              // Writers remove their staging directories at any time.
              return e instanceof NoSuchFileException
                  ? FileVisitResult.CONTINUE
                  : super.visitFileFailed(file, e);
            }
          });
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw failure("list", directory, e);
    }
    entries.sort(Comparator.comparing(Entry::path));
    return entries;
  }

  @Override
  public void delete(Collection<String> paths) {
    for (String path : paths) {
      try {
        Files.deleteIfExists(LocalFile.pathOf(path));
      } catch (IOException e) {
        throw failure("delete", path, e);
      }
    }
  }

  @Override
  public String identity(String path) {
    Path local = LocalFile.pathOf(path);
    try {
      return local.toRealPath().toString();
    } catch (IOException missing) {
      return local.toAbsolutePath().normalize().toString();
    }
  }

  private static Entry entry(String path, BasicFileAttributes attributes) {
    return new Entry(path, attributes.size(), attributes.lastModifiedTime().toInstant());
  }

  /** Creates a directory and its parents, and collects the directories that gained an entry. */
  private static void createDirectories(Path directory, Set<Path> changed) throws IOException {
    for (Path missing = directory;
        missing.getParent() != null && !Files.isDirectory(missing);
        missing = missing.getParent()) {
      changed.add(missing.getParent());
    }
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
  }

  /** A new name is durable only once its directory is. */
  private static void syncDirectory(Path directory) {
    if (File.separatorChar == '\\') {
      return; // Windows cannot open a directory, and journals names itself.
    }
    try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
      channel.force(true);
    } catch (IOException e) {
      throw failure("write to", directory.toString(), e);
    }
  }

  private static LakeException failure(String verb, String path, IOException e) {
    String reason = e.getMessage();
    if (e instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      reason = e.getMessage() + " is a file, not a directory";
    } else if (e instanceof NoSuchFileException) {
      reason = e.getMessage() + " does not exist";
    }
    return ErrorCode.STORAGE.error(e, "Cannot %s \"%s\": %s", verb, path, reason);
  }
}
