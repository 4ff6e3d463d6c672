package dev.pintail.bridge.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.bridge.TestLake;
import dev.pintail.model.ErrorCode;
import dev.pintail.scan.DeletionVectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.roaringbitmap.RoaringBitmap;

/** Logs that Spark does not write by default, written out by hand. */
class DeltaImportTest {
  private static final String PROTOCOL =
      "{protocol: {minReaderVersion: 3, minWriterVersion: 7, readerFeatures: [%s]}}";
  private static final String METADATA =
      Json.of(
              "metaData",
              Json.of(
                  "schemaString",
                  "{type: struct, fields: [{name: id, type: long, nullable: true}]}"))
          .toString();

  @RegisterExtension final TestLake lake = new TestLake();
  private Path table;
  private String add;

  @BeforeEach
  void writeFile() throws IOException {
    Path file = Path.of(lake.parquet("data/main/orders/a b.parquet", "FROM range(32) r(id)", ""));
    table = file.getParent();
    add = "{add: {path: 'a%20b.parquet', size: " + Files.size(file) + ", VECTOR}}";
  }

  @Test
  void base85IsAsZeroMqDefinesIt() {
    assertThat(HexFormat.of().formatHex(Z85.decode("HelloWorld"))).isEqualTo("864fd26fb559f75b");
    assertThat(Z85.encode(UUID.fromString("864fd26f-b559-f75b-864f-d26fb559f75b")))
        .isEqualTo("HelloWorldHelloWorld");
  }

  @Test
  void aVectorInTheLogItself() throws IOException {
    byte[] blob = DeletionVectors.encode(RoaringBitmap.bitmapOfRange(1, 31));
    ByteBuffer padded = ByteBuffer.allocate(32).put(blob, 4, blob.length - 8).rewind();
    String text =
        Z85.encode(new UUID(padded.getLong(), padded.getLong()))
            + Z85.encode(new UUID(padded.getLong(), padded.getLong()));
    commit(
        0,
        PROTOCOL.formatted("deletionVectors"),
        METADATA,
        add.replace(
            "VECTOR",
            "deletionVector: {storageType: i, pathOrInlineDv: '%s', sizeInBytes: %d}"
                .formatted(text, blob.length - 8)));
    assertThat(lake.readBack(table.toString())).containsExactly("0", "31");
  }

  @Test
  void aSourceInsideTheTablesOwnDirectoryKeepsAllItsFiles() throws IOException {
    commit(0, PROTOCOL.formatted(""), METADATA, add.replace("VECTOR", "dataChange: true"));
    lake.run(
        "CALL delta_to_ducklake('file:%s', 'lake')".formatted(table),
        "CALL lake.set_option('delete_older_than', '1 day')");
    lake.parquet("data/main/orders/written later.parquet", "SELECT 1", "");
    List<String> files = lake.files();
    lake.run(
        "INSERT INTO orders FROM range(20)",
        "CALL ducklake_merge_adjacent_files('lake')",
        "DELETE FROM orders");
    lake.cleanUp();
    assertThat(lake.files()).isEqualTo(files);
  }

  @Test
  void aLogThatCannotBeReadInFullIsRefused() throws IOException {
    String call = "CALL delta_to_ducklake('%s', 'lake')".formatted(table);
    lake.refuses(call, ErrorCode.NOT_FOUND, "not a Delta table");
    commit(0, PROTOCOL.formatted("catalogManaged"), METADATA);
    lake.refuses(call, ErrorCode.UNSUPPORTED, "catalogManaged");
    commit(0, PROTOCOL.formatted(""), METADATA.replace("long", "void"));
    lake.refuses(call, ErrorCode.UNSUPPORTED, "\"id\" is of type void");
    commit(0, PROTOCOL.formatted(""), METADATA);
    commit(2, "{commitInfo: {}}");
    lake.refuses(call, ErrorCode.CORRUPT, "lacks version 1");
    for (String damaged : List.of("", "{add: {path: ", "[1]", "{add: {path: 'a'}}")) {
      commit(1, damaged);
      lake.refuses(call, ErrorCode.CORRUPT, "00000000000000000001.json");
    }
    Files.write(table.resolve("vector.bin"), new byte[50]);
    commit(
        1,
        add.replace(
            "VECTOR",
            "deletionVector: {storageType: p, pathOrInlineDv: 'file:%s/vector.bin', offset: 1, sizeInBytes: 20}"
                .formatted(table)));
    lake.refuses(call, ErrorCode.CORRUPT, "vector.bin\" is damaged");
    assertThat(lake.rows("FROM lake.table_info()")).isEmpty();
  }

  private void commit(long version, String... actions) throws IOException {
    Path log = Files.createDirectories(table.resolve(DeltaLog.DIRECTORY));
    Files.writeString(log.resolve("%020d.json".formatted(version)), String.join("\n", actions));
  }
}
