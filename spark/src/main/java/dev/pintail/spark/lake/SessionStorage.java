package dev.pintail.spark.lake;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.internal.SQLConf;
import scala.jdk.javaapi.CollectionConverters;

/** Follows a session's settings for S3, which may change between its statements. */
final class SessionStorage {
  private final Map<String, String> own;
  private final Configuration hadoop;
  private final SQLConf session;
  private Map<String, String> given;
  private volatile StorageAccess access;

  SessionStorage(Map<String, String> own, Configuration hadoop, SQLConf session) {
    this.own = own;
    this.hadoop = hadoop;
    this.session = session;
    this.given = given(hadoop, session);
    this.access = new StorageAccess(own, S3aConfiguration.withStoredSecrets(given, hadoop));
  }

  StorageAccess access() {
    return access;
  }

  synchronized void refresh() {
    Map<String, String> now = given(hadoop, session);
    if (!now.equals(given)) {
      given = now;
      access = new StorageAccess(own, S3aConfiguration.withStoredSecrets(now, hadoop));
    }
  }

  private static Map<String, String> given(Configuration hadoop, SQLConf session) {
    return S3aConfiguration.given(hadoop, CollectionConverters.asJava(session.getAllConfs()));
  }
}
