package dev.pintail.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a lake has published lies in its data path, which a copy of its catalog does not own. */
class CopiedCatalogTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aCopyCannotRemoveWhatTheOriginalHasPublished() throws IOException {
    lake.run(
        "CREATE TABLE t AS FROM range(100)",
        "CALL lake.publish('t', 'delta')",
        "USE memory",
        "DETACH lake");
    Files.copy(lake.directory.resolve("lake.db"), lake.directory.resolve("copy.db"));
    lake.use("copy.db", lake.directory + "/data/");

    lake.refuses("CALL lake.unpublish('t', 'delta')", ErrorCode.IN_USE, "claim_data_path");
    assertThat(lake.directory.resolve("data/main/t/_delta_log")).isNotEmptyDirectory();
  }
}
