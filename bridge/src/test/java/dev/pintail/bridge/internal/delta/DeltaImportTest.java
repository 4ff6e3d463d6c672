package dev.pintail.bridge.internal.delta;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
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
        "CALL delta_to_ducklake('file:%s', 'lake', copy => false)".formatted(table),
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

  @Test
  void versionsFromBeforeTheTableHadColumnsAreLeftOut() throws IOException {
    commit(0, PROTOCOL.formatted(""), "{metaData: {partitionColumns: []}}");
    lake.refuses(
        "CALL delta_to_ducklake('%s', 'other')".formatted(table),
        ErrorCode.UNSUPPORTED,
        "no columns");
    commit(
        1, Json.of("metaData", Json.of("schemaString", "{type: struct, fields: []}")).toString());
    commit(2, METADATA, add.replace("VECTOR", "dataChange: true"));
    assertThat(lake.value("FROM delta_to_ducklake('%s', 'other')".formatted(table)))
        .isEqualTo("main orders 1 0 1");
    assertThat(lake.rows("FROM other.orders")).hasSize(32);
  }

  @Test
  void aCheckpointThatHasLostASidecarIsPassedOver() throws IOException {
    String whole = add.replace("VECTOR", "dataChange: true");
    commit(2, "{commitInfo: {}}");
    for (int version : List.of(1, 2)) {
      Files.write(
          table.resolve(
              "%s%020d.checkpoint.%s.json".formatted(DeltaLog.DIRECTORY, version, new UUID(1, 2))),
          List.of(
              PROTOCOL.formatted("v2Checkpoint"),
              METADATA,
              version == 1 ? "{sidecar: {path: 'gone.parquet'}}" : whole));
    }
    lake.run("CALL delta_to_ducklake('%s', 'other')".formatted(table));
    assertThat(lake.rows("FROM other.orders")).hasSize(32);
  }

  @Test
  void partitionValuesOfEveryTypeAsEachWriterSpellsThem() throws IOException {
    String[][] cases = {
      {"binary", "\\u0000\\u00FF\\u0061", "\\x00\\xFFa"},
      {"binary", "\u0001é", "\\x01\\xC3\\xA9"},
      {"binary", "\\u0041x", "\\x5Cu0041x"},
      {"binary", "", "NULL"},
      {"string", "", "NULL"},
      {"string", "\\u0041 a+b%20/='", "\\u0041 a+b%20/='"},
      {"string", "null", "null"},
      {"integer", "__HIVE_DEFAULT_PARTITION__", "NULL"},
      {"byte", "-128", "-128"},
      {"boolean", "true", "true"},
      {"float", "-Infinity", "-inf"},
      {"double", "NaN", "nan"},
      {"double", "1.0E-7", "1e-07"},
      {"decimal(20,10)", "1E-10", "0.0000000001"},
      {"decimal(5,2)", "-1.5", "-1.50"},
      {"date", "0001-01-01", "0001-01-01"},
      {"date", "+10000-01-01", "10000-01-01"},
      {"timestamp", "2024-03-10 02:30:00.123456", "2024-03-10 02:30:00.123456+00"},
      {"timestamp", "2024-03-10T02:30:00.000001Z", "2024-03-10 02:30:00.000001+00"},
      {"timestamp_ntz", "2024-03-10 02:30:00", "2024-03-10 02:30:00"}
    };
    StringBuilder fields = new StringBuilder("{name: id, type: long, nullable: true}");
    JsonArray names = new JsonArray();
    JsonObject values = new JsonObject();
    for (int i = 0; i < cases.length; i++) {
      fields.append(", {name: p%s, type: '%s', nullable: true}".formatted(i, cases[i][0]));
      names.add("p" + i);
      values.addProperty("p" + i, cases[i][1]);
    }
    JsonObject metadata = Json.of("schemaString", "{type: struct, fields: [" + fields + "]}");
    metadata.add("partitionColumns", names);
    commit(
        0,
        PROTOCOL.formatted("timestampNtz"),
        Json.of("metaData", metadata).toString(),
        add.replace("VECTOR", "partitionValues: " + values));
    lake.run("CALL delta_to_ducklake('%s', 'other')".formatted(table), "SET TimeZone = 'UTC'");
    for (int i = 0; i < cases.length; i++) {
      assertThat(lake.value("SELECT DISTINCT p%s FROM other.orders".formatted(i)))
          .as("%s %s", cases[i][0], cases[i][1])
          .isEqualTo(cases[i][2]);
    }
  }

  private void commit(long version, String... actions) throws IOException {
    Path log = Files.createDirectories(table.resolve(DeltaLog.DIRECTORY));
    Files.writeString(log.resolve("%020d.json".formatted(version)), String.join("\n", actions));
  }
}
