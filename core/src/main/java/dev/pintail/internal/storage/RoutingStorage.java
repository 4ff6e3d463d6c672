package dev.pintail.internal.storage;

import static java.util.stream.Collectors.groupingBy;

import dev.pintail.model.file.Checksum;
import dev.pintail.model.file.StoredFile;
import dev.pintail.s3.S3Settings;
import dev.pintail.s3.internal.S3Path;
import dev.pintail.s3.internal.S3Storage;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.LocalStorage;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends each path to the local disk or to S3, whose classes are loaded only if a path needs them.
 */
public final class RoutingStorage implements Storage {
  private final Storage local = new LocalStorage();
  private final Function<String, S3Settings> s3Settings;
  private final CacheSettings cache;
  private volatile @Nullable Storage s3;

  public RoutingStorage(Function<String, S3Settings> s3Settings, CacheSettings cache) {
    this.s3Settings = s3Settings;
    this.cache = cache;
  }

  @Override
  public boolean isRemote(String path) {
    return S3Path.matches(path);
  }

  @Override
  public void createDirectory(String directory) {
    of(directory).createDirectory(directory);
  }

  @Override
  public Path createStagingDirectory(String directory) {
    return of(directory).createStagingDirectory(directory);
  }

  @Override
  public Map<String, Checksum> put(Map<String, Path> files) {
    Map<String, Checksum> checksums = new HashMap<>();
    byStorage(files.keySet())
        .forEach(
            (storage, paths) ->
                checksums.putAll(
                    storage.put(
                        paths.stream().collect(Collectors.toMap(path -> path, files::get)))));
    return checksums;
  }

  @Override
  public void transfer(StoredFile file, OutputStream destination) throws IOException {
    of(file.path()).transfer(file, destination);
  }

  @Override
  public void forget(StoredFile file) {
    of(file.path()).forget(file);
  }

  @Override
  public LocalFile open(StoredFile file) {
    return of(file.path()).open(file);
  }

  /** Half, so that two scans fit. */
  @Override
  public long readBudget() {
    return cache.capacity() / 2;
  }

  @Override
  public Optional<Entry> find(String path) {
    return of(path).find(path);
  }

  @Override
  public List<Entry> list(String directory) {
    return of(directory).list(directory);
  }

  @Override
  public void delete(Collection<String> paths) {
    byStorage(paths).forEach(Storage::delete);
  }

  @Override
  public String identity(String path) {
    return isRemote(path) ? S3Path.parse(path).toString() : local.identity(path);
  }

  @Override
  public void close() {
    Optional.ofNullable(s3).ifPresent(Storage::close);
  }

  private Map<Storage, List<String>> byStorage(Collection<String> paths) {
    return paths.stream().collect(groupingBy(this::of));
  }

  private Storage of(String path) {
    return isRemote(path) ? s3() : local;
  }

  private synchronized Storage s3() {
    if (s3 == null) {
      s3 = new S3Storage(s3Settings, cache);
    }
    return s3;
  }
}
