package dev.pintail.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.LakeException;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.ObjectStore;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestS3;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** S3 as the core finds and uses it. */
class S3Test {
  private final ObjectStore.Provider provider = ObjectStore.Provider.of("s3a://b/k").orElseThrow();

  @Test
  void everySchemeNamesTheSameObject() {
    assertThat(List.of("s3://b/k", "s3a://b/k", "s3n://b/k"))
        .extracting(provider::identity)
        .containsOnly("s3://b/k");
  }

  @Test
  void aSecretThatCouldNeverWorkIsRefusedWithoutBeingQuoted() {
    provider.check(Map.of("key_id", "", "url_style", "PATH", "use_ssl", "0"));
    for (String option : List.of("secret", "url_style", "use_ssl", "endpoint", "region")) {
      assertThatThrownBy(() -> provider.check(Map.of(option, "top secret")))
          .isInstanceOf(LakeException.class)
          .hasMessageNotContaining("top secret");
    }
  }

  @Test
  void aSecretsOptionsReachTheStore(@TempDir Path cache) {
    Map<String, String> secret =
        Map.of(
            "key_id",
            TestS3.KEY_ID,
            "secret",
            TestS3.SECRET,
            "region",
            TestS3.REGION,
            "endpoint",
            "127.0.0.1:" + TestS3.shared().port(),
            "url_style",
            "path",
            "use_ssl",
            "false");
    String path = TestS3.shared().newBucket() + "a";
    try (Storage storage =
        Storage.standard(new CacheSettings(cache, 1 << 20), found -> found.open(any -> secret))) {
      storage.write(path, new byte[] {1, 2});
      assertThat(storage.read(path)).containsExactly(1, 2);
      storage.delete(List.of(path));
      assertThat(storage.find(path)).isEmpty();
    }
  }
}
