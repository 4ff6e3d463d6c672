package dev.pintail.spark.internal.lake;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.pintail.s3.S3;
import dev.pintail.s3.S3Settings;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.Storage;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.SparkEnv;
import org.apache.spark.util.Utils;

/** What a task needs to reach a lake's files. It says nothing of the catalog. */
public record StorageAccess(Map<String, String> own, S3aConfiguration hadoop)
    implements Serializable {
  /**
   * The tasks of a process share their connections. One that is evicted may still be in use, so it
   * is not closed.
   */
  private static final LoadingCache<StorageAccess, Storage> SHARED =
      Caffeine.newBuilder().maximumSize(32).build(access -> newStorage(access::settingsFor));

  public Storage storage() {
    return SHARED.get(this);
  }

  /** Settings are refused only here, since those of other buckets are none of our business. */
  S3Settings settingsFor(String path) {
    return new S3aTranslation(new S3aBucket(hadoop, S3Settings.bucketOf(path)), own).settings();
  }

  /** The cache goes with Spark's own scratch files, as an executor often has no home directory. */
  static Storage newStorage(Function<String, S3Settings> settings) {
    Path cache = Path.of(Utils.getLocalDir(SparkEnv.get().conf()), "pintail-cache");
    return S3.storage(
        settings, new CacheSettings(cache, CacheSettings.fromEnvironment().capacity()));
  }

  /** Leaves out the settings, as some are secret. */
  @Override
  public String toString() {
    return "StorageAccess";
  }
}
