package dev.pintail.cli.internal.boot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Unpacked native libraries. A file is named after its checksum and appears whole or not at all, so
 * any number of processes and versions can share the directory.
 */
record LibraryCache(Path directory) {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  /** Fails if others could have put code in the directory, or if code there cannot be run. */
  Path unpack(ZipFile jar, ZipEntry entry) throws IOException {
    requirePrivateDirectory();
    Path library =
        directory.resolve(
            String.join(
                "-",
                Long.toHexString(entry.getCrc()),
                Long.toString(entry.getSize()),
                entry.getName()));
    if (library.toFile().length() != entry.getSize()) {
      try (InputStream contents = jar.getInputStream(entry)) {
        install(contents, library);
      }
    }
    if (!Files.isExecutable(library)) {
      throw new IOException("Not executable: " + library);
    }
    return library;
  }

  private void requirePrivateDirectory() throws IOException {
    if (!directory.isAbsolute()) {
      throw new IOException("The user has no home directory");
    }
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }
    PosixFileAttributes attributes = Files.readAttributes(directory, PosixFileAttributes.class);
    if (!attributes.permissions().equals(OWNER_ONLY)
        || !attributes.owner().getName().equals(System.getProperty("user.name"))) {
      throw new IOException("Not private: " + directory);
    }
  }

  private void install(InputStream contents, Path library) throws IOException {
    Path draft =
        Files.createTempFile(
            directory, "draft", null, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    draft.toFile().deleteOnExit();
    try (FileChannel file = FileChannel.open(draft, WRITE)) {
      contents.transferTo(Channels.newOutputStream(file));
      file.force(true);
      Files.move(draft, library, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
