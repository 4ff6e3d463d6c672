package dev.pintail.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.file.StoredFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the core adds to any object store. */
class ObjectStoreTest {
  @TempDir Path directory;
  private final MemoryStore store = new MemoryStore();

  @Test
  void aStoreIsFoundByItsSchemeAndReadThroughTheCache() {
    Storage storage = storage();
    storage.write("mem://b/a.csv", new byte[] {1, 2});
    storage.write("mem://b/c/d.csv", new byte[] {3});
    assertThat(storage.glob("mem://b/*.csv"))
        .extracting(Storage.Entry::path)
        .containsExactly("mem://b/a.csv");
    assertThat(storage.read("mem://b/a.csv")).containsExactly(1, 2);
    assertThat(storage.read("mem://b/a.csv")).containsExactly(1, 2);
    assertThat(store.reads).isOne();

    store.objects.put("mem://b/a.csv", new byte[] {4, 5});
    assertThat(storage.read("mem://b/a.csv")).containsExactly(4, 5);
  }

  @Test
  void aLocalPathOpensNoStoreAndAnUnknownSchemeIsRefused() {
    Storage storage =
        Storage.standard(
            new CacheSettings(directory, 1 << 20),
            provider -> {
              throw new AssertionError("Opened " + provider);
            });
    storage.write("file://" + directory + "/a", new byte[] {1});
    assertThat(storage.read(directory + "/a")).containsExactly(1);
    assertThatThrownBy(() -> storage.find("tape://b/a"))
        .hasMessageContainingAll("tape:// is not supported", "class path");
  }

  @Test
  void anOpenFileIsDeletedWhenItsLastReaderClosesIt() {
    Storage storage = storage();
    for (String folder : List.of(directory + "/data/", "mem://b/")) {
      StoredFile file = storage.write(folder + "a", local -> Files.write(local, new byte[] {1}));
      LocalFile first = storage.open(file);
      try (LocalFile second = storage.open(file)) {
        storage.delete(List.of(file.path()));
        first.close();
        first.close();
        assertThat(storage.find(file.path())).isEmpty();
        second.fetch(List.of(new LocalFile.Range(0, 1)));
        assertThat(second.path()).hasBinaryContent(new byte[] {1});
        assertThat(storage.list(folder)).hasSize(1);
      }
      assertThat(storage.list(folder)).isEmpty();
    }
  }

  private Storage storage() {
    return Storage.standard(
        new CacheSettings(directory.resolve("cache"), 1 << 20), unused -> store);
  }
}
