package dev.pintail.cli.internal.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryCacheTest {
  @TempDir Path directory;

  @Test
  void versionsLiveSideBySide() throws IOException {
    Path older = unpack("version 1");
    assertThat(unpack("version 2")).hasContent("version 2");
    assertThat(unpack("version 1")).isEqualTo(older).hasContent("version 1");
    assertThat(older.getParent().toFile().list()).hasSize(2);
  }

  @Test
  void truncatedLibraryIsReplaced() throws IOException {
    Files.writeString(unpack("version 1"), "ver");
    assertThat(unpack("version 1")).hasContent("version 1");
  }

  @Test
  void directoryThatOthersCanWriteIsRefused() throws IOException {
    Files.setPosixFilePermissions(
        unpack("version 1").getParent(), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatIOException()
        .isThrownBy(() -> unpack("version 1"))
        .withMessageContaining("Not private");
  }

  private Path unpack(String contents) throws IOException {
    Path file = Files.createTempFile(directory, "library", ".jar");
    try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new ZipEntry("library.so"));
      jar.write(contents.getBytes(UTF_8));
    }
    try (ZipFile jar = new ZipFile(file.toFile())) {
      return new LibraryCache(directory.resolve("cache")).unpack(jar, jar.getEntry("library.so"));
    }
  }
}
