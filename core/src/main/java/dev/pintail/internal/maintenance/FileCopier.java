package dev.pintail.internal.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pintail.internal.storage.Integrity;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.FileSizes;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Parallel;
import dev.pintail.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Fills an empty data path with copies of files, and takes them away again if the copy fails. */
final class FileCopier {
  private static final String CLAIM = ".pintail-copy-";
  private static final int PARALLEL_FILES = 8;
  private static final int BATCH_FILES = 128;
  private static final long BATCH_BYTES = 512L << 20;

  private final Storage storage;
  private final String dataPath;
  private final String claim;
  private final DoubleConsumer progress;

  /** All that may be in the data path, by relative path. Null stands for a file in doubt. */
  private final Map<String, @Nullable StoredFile> originals = new HashMap<>();

  private final Map<String, Checksum> checksums = new HashMap<>();

  private final AtomicLong copiedBytes = new AtomicLong();
  private long totalBytes;

  FileCopier(Storage storage, String dataPath, DoubleConsumer progress) {
    this.storage = storage;
    this.dataPath = dataPath;
    this.claim = dataPath + CLAIM + UUID.randomUUID();
    this.progress = progress;
  }

  /**
   * Refuses a data path that has files. The claim is written before looking again, so that of two
   * copies that start together, no more than one goes on.
   */
  void claim(Predicate<String> isCatalogFile) {
    requireEmpty(isCatalogFile);
    storage.write(claim, "A copy is under way.\n".getBytes(UTF_8));
    requireEmpty(isCatalogFile);
  }

  /**
   * Copies the files that are not there yet.
   *
   * @return why each of those could not be copied that no longer exist, by their paths
   */
  Map<String, LakeException> copy(Map<String, StoredFile> files) {
    Map<String, LakeException> missing = new ConcurrentHashMap<>();

    totalBytes = Math.max(1, FileSizes.of(files.values().stream()).bytes());
    List<Map.Entry<String, StoredFile>> fresh = new ArrayList<>(files.entrySet());
    fresh.removeIf(file -> file.getValue().equals(originals.get(file.getKey())));
    Batches.of(fresh, BATCH_FILES, BATCH_BYTES, file -> file.getValue().size())
        .forEach(batch -> copyBatch(batch, missing));
    return missing;
  }

  /** Takes charge of a file that something else has written into the data path. */
  void adopt(StoredFile file) {
    originals.put(file.path().substring(dataPath.length()), file);
  }

  /** Of the copies, by relative path, whether or not their originals have any. */
  Map<String, Checksum> checksums() {
    return checksums;
  }

  FileSizes sizes() {
    return FileSizes.of(originals.values().stream().filter(Objects::nonNull));
  }

  /** Deletes the files that are not among these. */
  void keepOnly(Set<String> relativePaths) {
    storage.delete(
        originals.keySet().stream()
            .filter(path -> !relativePaths.contains(path))
            .map(dataPath::concat)
            .toList());
    originals.keySet().retainAll(relativePaths);
  }

  void release() {
    storage.delete(List.of(claim));
  }

  private void copyBatch(
      List<Map.Entry<String, StoredFile>> batch, Map<String, LakeException> missing) {
    batch.forEach(file -> originals.put(file.getKey(), null));
    Path staging = storage.createStagingDirectory(dataPath);
    try {
      Map<String, Path> staged = new ConcurrentHashMap<>();
      Parallel.forEach(
          batch,
          PARALLEL_FILES,
          file -> {
            progress.accept((double) copiedBytes.get() / (double) totalBytes);
            Path local = staging.resolve(UUID.randomUUID().toString());
            try {
              Integrity.download(storage, file.getValue(), local);
              staged.put(dataPath + file.getKey(), local);
              copiedBytes.addAndGet(file.getValue().size());
            } catch (LakeException e) {
              if (storage.find(file.getValue().path()).isPresent()) {
                throw e;
              }
              missing.put(file.getValue().path(), e);
            }
          });
      storage
          .put(staged)
          .forEach((path, checksum) -> checksums.put(path.substring(dataPath.length()), checksum));
    } finally {
      LocalFile.deleteScratch(staging);
    }
    batch.stream()
        .filter(file -> !missing.containsKey(file.getValue().path()))
        .forEach(file -> originals.put(file.getKey(), file.getValue()));
  }

  private void requireEmpty(Predicate<String> isCatalogFile) {
    List<String> others =
        storage.list(dataPath).stream()
            .map(Storage.Entry::path)
            .filter(path -> !path.equals(claim) && !isCatalogFile.test(storage.identity(path)))
            .toList();
    if (!others.isEmpty()) {
      throw ErrorCode.ALREADY_EXISTS.error(
          others.stream().anyMatch(path -> path.startsWith(dataPath + CLAIM))
              ? "Cannot copy to \"%s\": another copy is writing there, or was killed. If no copy is running and no lake uses that path, empty it."
                  .formatted(dataPath)
              : "Cannot copy to \"%s\": it already has files, such as \"%s\". Give a data path that is empty."
                  .formatted(dataPath, others.get(0)));
    }
  }
}
