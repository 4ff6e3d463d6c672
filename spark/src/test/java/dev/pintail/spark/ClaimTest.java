package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Spark deletes by the core's rules. */
class ClaimTest extends SparkOnLake {
  private static final String CLEAN_UP = "CALL system.cleanup_old_files(cleanup_all => true)";

  @Test
  void aCopiedCatalogCleansUpOnceItIsClaimed() throws IOException {
    embedded("CREATE TABLE t AS FROM range(100)", "USE memory", "DETACH lake");
    location =
        "sqlite:" + Files.copy(directory.resolve("lake.sqlite"), directory.resolve("copy.sqlite"));
    session = newSession(Map.of());
    spark("DROP TABLE t", "CALL system.expire_snapshots(older_than => current_timestamp())");

    assertRefused(CLEAN_UP, "CALL lake.system.claim_data_path()");
    assertThat(storedFiles()).hasSize(1);
    assertThat(spark("CALL lake.system.claim_data_path()", CLEAN_UP)).hasSize(1);
    assertThat(storedFiles()).isEmpty();
  }
}
