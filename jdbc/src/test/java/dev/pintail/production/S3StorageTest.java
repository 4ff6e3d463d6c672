package dev.pintail.production;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3StorageTest {
  @TempDir Path directory;
  private final String bucket = TestS3.shared().newBucket();
  private Storage storage;

  @BeforeEach
  void open() {
    storage = Store.open(directory.resolve("cache"));
  }

  @AfterEach
  void close() {
    storage.close();
  }

  @Test
  void aFileOfSeveralPartsComesBackWholeAndInRanges() throws IOException {
    byte[] content = new byte[(17 << 20) + 13];
    new Random(1).nextBytes(content);
    String path = bucket + "large";
    Store.write(storage, path, content);

    int from = (16 << 20) - 100;
    try (Meter meter = new Meter();
        Storage metered = Store.open(directory.resolve("other"), meter.port());
        LocalFile file = metered.open(new StoredFile(path, content.length, null, null))) {
      assertThat(meter.bytesDuring(() -> file.fetch(List.of(new LocalFile.Range(from, 200)))))
          .isBetween(200L, 200_000L);
      assertThat(Arrays.copyOfRange(Files.readAllBytes(file.path()), from, from + 200))
          .isEqualTo(Arrays.copyOfRange(content, from, from + 200));
    }
    assertThat(Arrays.mismatch(Store.read(storage, path), content)).isEqualTo(-1);
  }

  @Test
  void listsAndDeletesMoreKeysThanOneRequestHolds() throws IOException {
    List<String> paths = IntStream.range(0, 1_010).mapToObj(i -> bucket + "many/" + i).toList();
    Path empty = Files.createFile(directory.resolve("empty"));
    storage.put(paths.stream().collect(Collectors.toMap(path -> path, path -> empty)));
    Store.write(storage, bucket + "many-more", new byte[1]);

    assertThat(storage.list(bucket + "many/"))
        .map(Storage.Entry::path)
        .hasSameSizeAs(paths)
        .containsAll(paths);
    storage.delete(Stream.concat(paths.stream(), Stream.of(bucket + "never-there")).toList());
    assertThat(storage.list(bucket)).map(Storage.Entry::path).containsExactly(bucket + "many-more");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a b+c", "k=a%2Fb/100%", "größe/日本語🦆", "what?#&<x>'\"", "[1]*{x}\\y", " edge "})
  void keysAreTakenLiterally(String key) throws IOException {
    String path = bucket + "odd/" + key;
    Store.write(storage, path, key.getBytes(UTF_8));
    assertThat(storage.list(bucket + "odd/")).map(Storage.Entry::path).containsExactly(path);
    assertThat(Store.read(storage, path)).asString(UTF_8).isEqualTo(key);
    storage.delete(List.of(path));
    assertThat(storage.find(path)).isEmpty();
  }

  @Test
  void aKeyThatTheStoreWillNotDeleteIsAnError() throws IOException {
    byte[] reply =
        "<DeleteResult><Error><Key>held</Key><Code>AccessDenied</Code></Error><Error><Key>gone</Key><Code>NoSuchKey</Code></Error></DeleteResult>"
            .getBytes(UTF_8);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(200, reply.length);
          exchange.getResponseBody().write(reply);
          exchange.close();
        });
    server.start();
    try (Storage refusing = Store.open(directory, server.getAddress().getPort())) {
      assertThatThrownBy(
              () -> refusing.delete(List.of(bucket + "free", bucket + "held", bucket + "gone")))
          .hasMessageContainingAll("1 of 3", bucket + "held", "AccessDenied");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void anObjectThatIsReplacedWhileItIsReadIsNotMixedWithItsSuccessor() throws IOException {
    String path = bucket + "added.parquet";
    byte[] content = new byte[200_000];
    Store.write(storage, path, content);
    try (LocalFile file = storage.open(new StoredFile(path, content.length, null, null))) {
      file.fetch(List.of(new LocalFile.Range(0, 1)));
      Arrays.fill(content, (byte) 1);
      Store.write(storage, path, content);
      assertThatThrownBy(() -> file.fetch(List.of(new LocalFile.Range(150_000, 1))))
          .hasMessageContainingAll(path, "replaced");
    }
  }

  @Test
  void filesAreAddedByPathAndByGlob() throws IOException {
    try (User user = new User(directory.resolve("cache")).withS3()) {
      List<String> keys =
          List.of("in/a 1.parquet", "in/b+2.parquet", "in/deep/c.parquet", "in/[x].parquet");
      for (int i = 0; i < keys.size(); i++) {
        Store.write(
            storage, bucket + keys.get(i), Store.parquet(user, directory, "SELECT " + i + " AS n"));
      }
      user.attach(TestCatalog.SQLITE.newLocation(directory), bucket + "lake/");
      String add =
          "CREATE OR REPLACE TABLE t(n INT); CALL ducklake_add_data_files('lake', 't', '%s')";
      Map.of(
              "in/a 1.parquet", "[0]",
              "in/[x].parquet", "[3]",
              "in/*.parquet", "[0, 1, 3]",
              "in/[ab]??.parquet", "[0, 1]",
              "**/*.parquet", "[0, 1, 2, 3]")
          .forEach(
              (pattern, values) ->
                  assertThat(
                          user.run(add.formatted(bucket + pattern))
                              .row("SELECT list(n ORDER BY n)::TEXT FROM t"))
                      .as(pattern)
                      .isEqualTo(values));
      for (String nothing : List.of("in/*.csv", "absent.parquet", "in/[z-a].parquet", "in/", "")) {
        assertThat(user.fails(add.formatted(bucket + nothing)))
            .hasMessageContaining(bucket + nothing);
      }
    }
  }
}
