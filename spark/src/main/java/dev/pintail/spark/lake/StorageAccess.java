package dev.pintail.spark.lake;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.S3Settings;
import dev.pintail.storage.Storage;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.util.Utils;

/** What a task needs to reach a lake's files. It says nothing of the catalog. */
public record StorageAccess(S3Settings s3) implements Serializable {
  /**
   * The tasks of a process share their connections. One that is evicted may still be in use, so it
   * is not closed.
   */
  private static final LoadingCache<StorageAccess, Storage> SHARED =
      Caffeine.newBuilder().maximumSize(32).build(StorageAccess::newStorage);

  public Storage storage() {
    return SHARED.get(this);
  }

  /** The cache goes with Spark's own scratch files, as an executor often has no home directory. */
  Storage newStorage() {
    Path cache = Path.of(Utils.getLocalDir(SparkEnv.get().conf()), "pintail-cache");
    return Storage.standard(
        path -> s3, new CacheSettings(cache, CacheSettings.fromEnvironment().capacity()));
  }
}
