package dev.pintail.production;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.S3Relay;
import dev.pintail.testkit.S3Relay.Reply;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What S3's documentation allows a store to hold and to answer. */
class S3RepliesTest {
  private static final String FAILURE =
      "<Error><Code>InternalError</Code><Message>m</Message></Error>";

  @TempDir Path directory;
  private final String bucket = TestS3.shared().newBucket();
  private final AtomicInteger turn = new AtomicInteger();
  private S3Relay relay;
  private Storage storage;

  private void connect(Function<S3Relay.Request, @Nullable Reply> script) throws IOException {
    relay = new S3Relay(script);
    storage = Store.open(directory.resolve("cache"), relay.port());
  }

  @AfterEach
  void close() {
    storage.close();
    relay.close();
  }

  @Test
  void keysThatXmlCannotCarryAreListedReadAndDeleted() throws IOException {
    connect(request -> null);
    List<String> odd =
        Stream.of("bell\7", "one\1+%41 x", "return\r", "tab\t", "two  spaces", "end ", "a\r\nb")
            .map(key -> bucket + "p+ %/" + key)
            .toList();
    List<String> lookalikes =
        Stream.of("return\n", "two spaces", "end", "a\nb")
            .map(key -> bucket + "p+ %/" + key)
            .toList();
    for (String path : Stream.concat(odd.stream(), lookalikes.stream()).toList()) {
      Store.write(storage, path, path.getBytes(UTF_8));
      assertThat(Store.read(storage, path)).asString(UTF_8).isEqualTo(path);
    }
    assertThat(storage.list(bucket + "p+ %/")).map(Storage.Entry::path).containsAll(odd);

    storage.delete(odd);

    assertThat(storage.list(bucket)).map(Storage.Entry::path).hasSameElementsAs(lookalikes);
  }

  @Test
  void aForeignKeyWithAControlCharacterDoesNotStopACheckpoint() throws IOException {
    connect(request -> null);
    Store.write(storage, bucket + "main/t/theirs\1", new byte[1]);
    try (User user = new User(directory.resolve("cache")).withS3()) {
      user.attach(TestCatalog.SQLITE.newLocation(directory), bucket)
          .run(
              "CREATE TABLE t AS FROM range(50); CALL set_option('delete_older_than', '0 seconds');"
                  + " CHECKPOINT");
      assertThat(user.row("SELECT count(*) FROM t")).isEqualTo("50");
    }
    assertThat(storage.find(bucket + "main/t/theirs\1")).isPresent();
  }

  @Test
  void aForeignKeyThatLooksLikeCredentialsDoesNotStopACheckpoint() throws IOException {
    String listing =
        """
        <ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>main/t/x?s3_region=y.parquet</Key>
        <Size>1</Size><LastModified>2020-01-01T00:00:00Z</LastModified></Contents></ListBucketResult>
        """;
    connect(request -> request.target().matches(".*prefix=(&.*)?") ? Reply.ok(listing) : null);
    try (User user =
        new User(directory.resolve("cache")).run(TestS3.createSecretSql(relay.port()))) {
      user.attach(TestCatalog.SQLITE.newLocation(directory), bucket)
          .run(
              "CREATE TABLE t AS FROM range(50); CALL set_option('delete_older_than', '1 day');"
                  + " CHECKPOINT");
      assertThat(user.row("SELECT count(*) FROM t")).isEqualTo("50");
    }
    assertThat(storage.list(bucket)).hasSize(1);
  }

  @Test
  void onlyTheKeysThatFailedInPassingAreDeletedAgain() throws IOException {
    String busy = "<DeleteResult><Error><Key>b</Key><Code>%s</Code></Error></DeleteResult>";
    connect(
        request ->
            request.method().equals("POST") && turn.incrementAndGet() < 3
                ? Reply.ok(busy.formatted(turn.get() == 1 ? "InternalError" : "SlowDown"))
                : null);
    Store.write(storage, bucket + "b", new byte[1]);

    storage.delete(List.of(bucket + "a", bucket + "b"));

    assertThat(storage.find(bucket + "b")).isEmpty();
    assertThat(relay.requests("POST"))
        .map(request -> request.text().contains("<Key>a<"))
        .containsExactly(true, false, false);
  }

  @Test
  void anErrorInASuccessfulReplyIsNotTakenForAResult() throws IOException {
    connect(
        request ->
            !List.of("PUT", "HEAD").contains(request.method()) && turn.getAndIncrement() % 2 == 0
                ? Reply.ok(FAILURE)
                : null);
    Store.write(storage, bucket + "a", new byte[1]);

    assertThat(storage.list(bucket)).hasSize(1);
    storage.delete(List.of(bucket + "a"));
    assertThat(storage.find(bucket + "a")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<NextContinuationToken>same</NextContinuationToken>"})
  void aListThatCannotGoOnIsAnError(String token) throws IOException {
    connect(
        request ->
            Reply.ok(
                "<ListBucketResult><IsTruncated>true</IsTruncated>"
                    + token
                    + "</ListBucketResult>"));

    assertThatThrownBy(() -> storage.list(bucket)).hasMessageContainingAll(bucket, "broke off");
  }

  @Test
  void anUploadCarriesItsDigestAndIsRepeatedIfItWasGarbled() throws Exception {
    connect(
        request ->
            turn.getAndIncrement() == 0
                ? new Reply(400, Map.of(), "<Error><Code>BadDigest</Code></Error>")
                : null);
    byte[] content = "123456789".getBytes(UTF_8);

    Store.write(storage, bucket + "a", content);

    assertThat(relay.requests("PUT"))
        .map(request -> request.header("Content-MD5") + " " + request.header("x-amz-meta-crc32c"))
        // The check value of CRC-32C.
        .containsExactly(md5(content) + " e3069283", md5(content) + " e3069283");
    assertThat(Store.read(storage, bucket + "a")).isEqualTo(content);
  }

  @Test
  void eachPartCarriesItsDigestAndAFailedCompletionIsRepeated() throws Exception {
    connect(
        request ->
            request.method().equals("POST") && turn.incrementAndGet() == 2
                ? Reply.ok(FAILURE)
                : null);
    byte[] content = new byte[(16 << 20) + 5];
    new Random(1).nextBytes(content);

    Store.write(storage, bucket + "large", content);

    assertThat(relay.requests("PUT"))
        .map(request -> request.header("Content-MD5"))
        .containsExactlyInAnyOrder(
            md5(Arrays.copyOf(content, 16 << 20)),
            md5(Arrays.copyOfRange(content, 16 << 20, content.length)));
    assertThat(storage.find(bucket + "large").orElseThrow().size()).isEqualTo(content.length);
  }

  @Test
  void onlyTheBytesThatWereAskedForAreTaken() throws IOException {
    String block = "x".repeat(1 << 16);
    List<Reply> replies =
        List.of(
            new Reply(206, Map.of("Content-Range", "bytes 0-2/65539"), "xxx"),
            new Reply(206, Map.of("Content-Range", "bytes 65536-65538/65539"), "e"),
            Reply.ok(block + "end"));
    connect(request -> request.method().equals("GET") ? replies.get(turn.getAndIncrement()) : null);
    Store.write(storage, bucket + "a", (block + "end").getBytes(UTF_8));
    List<LocalFile.Range> end = List.of(new LocalFile.Range(1 << 16, 3));

    try (LocalFile file = storage.open(new StoredFile(bucket + "a", 65_539, null, null))) {
      assertThatThrownBy(() -> file.fetch(end)).hasMessageContaining("other bytes");
      file.fetch(end);
      assertThat(Files.readString(file.path())).endsWith("\0end");
    }
  }

  @Test
  void aKeyThatIsTooLongIsRefusedWithTheCause() throws IOException {
    connect(request -> null);
    assertThatThrownBy(() -> Store.write(storage, bucket + "é".repeat(513), new byte[1]))
        .hasMessageContaining("1024 bytes");
    assertThat(relay.requests("PUT")).isEmpty();
  }

  @ParameterizedTest(name = "on S3: {0}")
  @ValueSource(booleans = {false, true})
  void longPartitionValuesMakeNoLongPaths(boolean remote) throws IOException {
    connect(request -> null);
    try (User user = new User(directory.resolve("cache")).withS3()) {
      user.attach(
              TestCatalog.SQLITE.newLocation(directory),
              remote ? bucket : directory.resolve("data"))
          .run(
              "CREATE TABLE t (a TEXT, b TEXT, c TEXT, d TEXT, e TEXT); ALTER TABLE t SET"
                  + " PARTITIONED BY (a, b, c, d, e)");
      String insert =
          "INSERT INTO t SELECT v, v, v, v, v || i % 2 FROM range(20) r(i), (VALUES (repeat('x',"
              + " 240)), (repeat('鴨', 2000))) l(v)";
      user.run(insert).run(insert).run("CALL ducklake_merge_adjacent_files('lake')");

      assertThat(user.dataFiles("t"))
          .hasSize(4)
          .allSatisfy(path -> assertThat(path.getBytes(UTF_8)).hasSizeLessThan(1_024));
      assertThat(user.rows("SELECT count(*) FROM t WHERE a = repeat('鴨', 2000) GROUP BY e"))
          .containsExactly("20", "20");
    }
  }

  private static String md5(byte[] bytes) throws Exception {
    return Base64.getEncoder().encodeToString(MessageDigest.getInstance("MD5").digest(bytes));
  }
}
