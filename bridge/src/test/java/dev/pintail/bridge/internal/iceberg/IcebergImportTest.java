package dev.pintail.bridge.internal.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.bridge.TestLake;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.engine.Engine;
import dev.pintail.model.ErrorCode;
import dev.pintail.storage.LocalFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that Spark does not write, made with Iceberg's library. */
class IcebergImportTest {
  private static final Schema COLUMNS =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "shop", Types.StringType.get()));
  private static final String IDS = "FIELD_IDS {id: 1, shop: 2}";

  @RegisterExtension final TestLake lake = new TestLake();
  private final Engine engine = Engine.start();
  private Table table;
  private Operations operations;

  /** Keeps the metadata in memory. */
  private final class Operations extends BaseMetastoreTableOperations {
    private TableMetadata metadata;

    @Override
    public TableMetadata current() {
      return metadata;
    }

    @Override
    public TableMetadata refresh() {
      return metadata;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata updated) {
      metadata = updated;
    }

    @Override
    public FileIO io() {
      return new StorageFileIO(new Workbench(lake.lake, engine::connect, () -> {}));
    }

    @Override
    protected String tableName() {
      return "orders";
    }
  }

  @AfterEach
  void closeEngine() {
    engine.close();
  }

  @Test
  void equalityDeletesTakeOnlyEarlierRows() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    table
        .newAppend()
        .appendFile(
            data(
                    "a",
                    "FROM (VALUES (1::BIGINT, 'x'), (2, 'x'), (NULL, 'y'), (3, 'z')) v(id, shop)",
                    IDS)
                .build())
        .commit();
    table
        .newRowDelta()
        .addDeletes(equality("SELECT unnest([2::BIGINT, NULL]) AS id", "id", 1))
        .addRows(data("b", "SELECT 2::BIGINT AS id, 'new' AS shop", IDS).build())
        .commit();
    table.newRowDelta().addDeletes(equality("SELECT 'z' AS shop", "shop", 2)).commit();
    table.updateSchema().deleteColumn("shop").commit();

    assertThat(importAs("orders", ", copy => false")).isEqualTo("main orders 4 2 0");
    assertThat(lake.rows("FROM orders AT (VERSION => 1)")).hasSize(4);
    assertThat(lake.rows("FROM orders AT (VERSION => 2)")).containsExactly("1 x", "2 new", "3 z");
    assertThat(lake.rows("FROM orders")).containsExactly("1", "2");
    importAs("newest", ", history => false");
    assertThat(lake.rows("FROM newest")).containsExactly("1", "2");
  }

  @Test
  void filesFromHiveHaveNoIdsAndLackTheirPartitionColumn() throws IOException {
    create(PartitionSpec.builderFor(COLUMNS).identity("shop").build(), 1);
    for (String directory : List.of("shop=x", "elsewhere")) {
      table
          .newAppend()
          .appendFile(
              data(directory + "/a", "SELECT 7 AS id", "").withPartitionPath("shop=x").build())
          .commit();
    }
    assertThatThrownBy(() -> importAs("orders", "")).hasMessageContaining("no name mapping");
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(COLUMNS)))
        .commit();
    table.updateSchema().renameColumn("id", "key").commit();
    assertThat(importAs("orders", ", copy => false")).isEqualTo("main orders 3 1 1");
    assertThat(lake.rows("SELECT key, shop FROM orders WHERE shop = 'x'"))
        .containsExactly("7 x", "7 x");
  }

  @Test
  void defaultsSwappedNamesAndAStructWithOnlyNewFields() throws IOException {
    create(PartitionSpec.unpartitioned(), 3);
    table
        .updateSchema()
        .addColumn(
            "s", Types.StructType.of(Types.NestedField.optional(9, "old", Types.IntegerType.get())))
        .commit();
    table
        .newAppend()
        .appendFile(
            data(
                    "a",
                    "FROM (VALUES (1::BIGINT, 'x', {old: 1}), (2, 'y', NULL)) v(id, shop, s)",
                    "FIELD_IDS {id: 1, shop: 2, s: {__duckdb_field_id: 3, old: 4}}")
                .build())
        .commit();
    table.updateSchema().renameColumn("id", "aside").commit();
    table.updateSchema().renameColumn("shop", "id").commit();
    table
        .updateSchema()
        .renameColumn("aside", "shop")
        .addColumn("state", Types.StringType.get(), Literal.of("open"))
        .addColumn("s", "fresh", Types.IntegerType.get())
        .deleteColumn("s.old")
        .commit();
    for (boolean history : List.of(true, false)) {
      importAs("t_" + history, ", history => %s, copy => %s".formatted(history, history));
      assertThat(lake.rows("SELECT shop, id, s, state FROM t_" + history + " WHERE state = 'open'"))
          .containsExactly("1 x {'fresh': NULL} open", "2 y NULL open");
    }
  }

  @Test
  void historyStartsWhereTheFilesStillExist() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    DataFile first = data("a", "SELECT 1::BIGINT AS id, 'x' AS shop", IDS).build();
    DataFile second = data("b", "SELECT 2::BIGINT AS id, 'x' AS shop", IDS).build();
    table.newAppend().appendFile(first).commit();
    table.newOverwrite().deleteFile(first).addFile(second).commit();
    Files.delete(Path.of(first.location()));
    assertThat(importAs("orders", "")).isEqualTo("main orders 1 0 1");
    assertThat(lake.value("SELECT commit_message FROM lake.snapshots() WHERE snapshot_id = 1"))
        .isEqualTo("Import Iceberg snapshot " + table.currentSnapshot().snapshotId());
    Files.delete(Path.of(second.location()));
    assertThatThrownBy(() -> importAs("broken", ""))
        .hasMessageContaining("b.parquet\", which does not exist");
  }

  @Test
  void aFailedImportLeavesNoTableAndTakesNoFile() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    DataFile good = data("a", "SELECT 1::BIGINT AS id, 'x' AS shop", IDS).build();
    DataFile bad = data("b", "SELECT 2::BIGINT AS id, 'x' AS shop", IDS).build();
    table.newAppend().appendFile(good).commit();
    table.newAppend().appendFile(bad).commit();
    Files.write(Path.of(bad.location()), new byte[(int) bad.fileSizeInBytes()]);
    List<String> files = lake.files();
    assertThatThrownBy(() -> importAs("orders", ", schema => 'new'"))
        .hasMessageContaining("b.parquet");
    assertThat(lake.files()).isEqualTo(files);
    assertThat(lake.rows("SELECT snapshot_id FROM lake.snapshots()")).containsExactly("0");
    assertThatThrownBy(() -> importAs("orders", ", copy => false"))
        .hasMessageContaining("b.parquet");
    assertThat(lake.rows("FROM lake.table_info()")).isEmpty();
    lake.cleanUp();
    assertThat(Path.of(good.location())).exists();

    table
        .newAppend()
        .appendFile(data("c", "SELECT 1", "").withFormat(FileFormat.ORC).build())
        .commit();
    assertThatThrownBy(() -> importAs("orders", "")).hasMessageContaining("format ORC");
  }

  @Test
  void whatIsNotOneVersionOfATableIsRefused() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    Path metadata = writeMetadata();
    String call = "CALL ducklake_import('lake', '%s')";
    lake.refuses(
        call.formatted(table.location()),
        ErrorCode.INVALID_ARGUMENT,
        "Only its catalog",
        metadata.toString());
    lake.refuses(call.formatted(lake.directory), ErrorCode.NOT_FOUND, "No table was found");
    lake.refuses(
        call.formatted(lake.directory.resolve("lake.db")), ErrorCode.INVALID_ARGUMENT, "is a file");
    lake.refuses("CALL iceberg_to_ducklake('x')", ErrorCode.INVALID_STATEMENT, "second argument");
    lake.run(call.formatted(metadata));
    lake.refuses(call.formatted(metadata), ErrorCode.ALREADY_EXISTS, "main.orders");
    assertThat(lake.rows("FROM orders")).isEmpty();
    Files.writeString(metadata, "{\"format-version\": 2");
    lake.refuses(call.formatted(metadata), ErrorCode.CORRUPT, metadata.toString());
  }

  @Test
  void everyVersionOutlivesItsSource() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    DataFile first = data("a", "SELECT range AS id, 'x' AS shop FROM range(3)", IDS).build();
    table.newAppend().appendFile(first).commit();
    table.newRowDelta().addDeletes(equality("SELECT 1::BIGINT AS id", "id", 1)).commit();
    table.updateSchema().deleteColumn("shop").commit();
    table.updateSchema().addColumn("shop", Types.IntegerType.get()).commit();
    table
        .newOverwrite()
        .deleteFile(first)
        .addFile(
            data("b", "SELECT 7::BIGINT AS id, 8 AS shop", "FIELD_IDS {id: 1, shop: 3}").build())
        .commit();
    assertThat(importAs("orders", "")).isEqualTo("main orders 3 0 2");
    LocalFile.deleteScratch(Path.of(table.location()));

    assertThat(lake.rows("FROM orders AT (VERSION => 1)")).containsExactly("0 x", "1 x", "2 x");
    assertThat(lake.rows("FROM orders AT (VERSION => 2)")).containsExactly("0 x", "2 x");
    assertThat(lake.rows("FROM orders")).containsExactly("7 8");
  }

  @Test
  void aFailureAfterTheFirstCommitDropsWhatWasMade() throws IOException {
    create(
        new Schema(Types.NestedField.required(1, "id", Types.LongType.get())),
        PartitionSpec.unpartitioned(),
        2);
    for (String id : List.of("1", "NULL")) {
      table
          .newAppend()
          .appendFile(
              data(id, "SELECT %s::BIGINT AS id".formatted(id), "FIELD_IDS {id: 1}").build())
          .commit();
    }
    List<String> files = lake.files();
    assertThatThrownBy(() -> importAs("orders", ", schema => 'new'")).hasMessageContaining("NULL");
    assertThat(lake.lake.latest().definitions().findSchema("new")).isEmpty();
    lake.cleanUp();
    assertThat(lake.files()).isEqualTo(files);
  }

  @Test
  void historyStartsAfterTheLastSnapshotThatHasLostItsManifests() throws IOException {
    create(PartitionSpec.unpartitioned(), 2);
    List<Path> lists = new ArrayList<>();
    List<Path> manifests = new ArrayList<>();
    for (int id = 0; id < 5; id++) {
      DataFile file =
          data("f" + id, "SELECT %s::BIGINT AS id".formatted(id), "FIELD_IDS {id: 1}").build();
      table.newFastAppend().appendFile(file).commit();
      lists.add(Path.of(table.currentSnapshot().manifestListLocation()));
      manifests.add(Path.of(table.currentSnapshot().allManifests(table.io()).get(0).path()));
      if (id == 3) {
        table.rewriteManifests().clusterBy(any -> "one").commit();
      }
    }
    Files.delete(lists.get(0));
    assertThat(importAs("a", "")).isEqualTo("main a 5 0 5");
    Files.delete(manifests.get(2));
    assertThat(importAs("b", "")).isEqualTo("main b 2 0 5");
    assertThat(lake.rows("SELECT id FROM b")).containsExactly("0", "1", "2", "3", "4");
    Files.delete(lists.get(4));
    assertThatThrownBy(() -> importAs("c", "")).hasMessageContaining(lists.get(4).toString());
  }

  @Test
  void partitionValuesOfEveryType() throws IOException {
    record Case(org.apache.iceberg.types.Type type, Object value, String text) {}
    List<Case> cases =
        List.of(
            new Case(
                Types.FixedType.ofLength(11),
                ByteBuffer.wrap("hello world".getBytes(UTF_8)),
                "hello world"),
            new Case(
                Types.FixedType.ofLength(2), ByteBuffer.wrap(new byte[] {0, -1}), "\\x00\\xFF"),
            new Case(Types.BinaryType.get(), ByteBuffer.wrap(new byte[] {-1, '\\'}), "\\xFF\\x5C"),
            new Case(Types.BinaryType.get(), ByteBuffer.allocate(0), ""),
            new Case(Types.StringType.get(), "", ""),
            new Case(Types.StringType.get(), "a+b %2F/'é", "a+b %2F/'é"),
            new Case(Types.StringType.get(), "NULL ", "NULL "),
            new Case(Types.UUIDType.get(), new UUID(-1, 2), "ffffffff-ffff-ffff-0000-000000000002"),
            new Case(Types.BooleanType.get(), true, "true"),
            new Case(Types.FloatType.get(), 0.1f, "0.1"),
            new Case(Types.DoubleType.get(), Double.NaN, "nan"),
            new Case(
                Types.DecimalType.of(38, 10), new BigDecimal("-0.0000000001"), "-0.0000000001"),
            new Case(Types.DateType.get(), -1, "1969-12-31"),
            new Case(Types.TimeType.get(), 1L, "00:00:00.000001"),
            new Case(Types.TimestampType.withoutZone(), -1L, "1969-12-31 23:59:59.999999"),
            new Case(Types.TimestampType.withZone(), -1L, "1969-12-31 23:59:59.999999+00"),
            new Case(Types.TimestampNanoType.withoutZone(), 1L, "1970-01-01 00:00:00.000000001"));
    List<Types.NestedField> fields = new ArrayList<>(List.of(COLUMNS.findField("id")));
    cases.forEach(
        one ->
            fields.add(
                Types.NestedField.optional(fields.size() + 1, "p" + fields.size(), one.type)));
    Schema schema = new Schema(fields);
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    fields.stream().skip(1).forEach(field -> spec.identity(field.name()));
    create(schema, spec.build(), 3);
    PartitionData values = new PartitionData(table.spec().partitionType());
    DataFile nulls =
        data("nulls", "SELECT 0::BIGINT AS id", "FIELD_IDS {id: 1}").withPartition(values).build();
    IntStream.range(0, cases.size()).forEach(i -> values.set(i, cases.get(i).value));
    table
        .newAppend()
        .appendFile(nulls)
        .appendFile(
            data("a", "SELECT 1::BIGINT AS id", "FIELD_IDS {id: 1}").withPartition(values).build())
        .commit();
    table
        .newAppend()
        .appendFile(
            data("b", "SELECT 2::BIGINT AS id", "FIELD_IDS {id: 1}").withPartition(values).build())
        .commit();

    importAs("orders", "");
    lake.run("SET TimeZone = 'UTC'");
    String texts = cases.stream().map(Case::text).collect(joining(" "));
    assertThat(lake.rows("FROM orders"))
        .containsExactly("0" + " NULL".repeat(cases.size()), "1 " + texts, "2 " + texts);
  }

  /** The last two values can be decoded both with a length before them and without. */
  @ParameterizedTest
  @CsvSource({"68656c6c6f20776f726c64, true", "0401, true", "04ff, false", "04ff, true"})
  void aFixedPartitionInEitherEncoding(String hex, boolean bySpecification) throws IOException {
    byte[] value = HexFormat.of().parseHex(hex);
    Schema schema =
        new Schema(
            COLUMNS.findField("id"),
            Types.NestedField.optional(2, "code", Types.FixedType.ofLength(value.length)));
    create(schema, PartitionSpec.builderFor(schema).identity("code").build(), 2);
    PartitionData partition = new PartitionData(table.spec().partitionType());
    partition.set(0, value);
    table
        .newAppend()
        .appendFile(
            data("a", "FROM range(100) r(id)", "FIELD_IDS {id: 1}")
                .withPartition(partition)
                .build())
        .commit();
    if (bySpecification) {
      dropLengths(Path.of(table.currentSnapshot().allManifests(table.io()).get(0).path()));
    }
    importAs("orders", "");
    assertThat(lake.rows("SELECT lower(hex(code)), count(*) FROM orders GROUP BY 1"))
        .containsExactly(hex + " 100");
  }

  /** Writes a manifest again as Avro's own writer does. */
  private static void dropLengths(Path manifest) throws IOException {
    GenericDatumReader<GenericRecord> withLengths =
        new GenericDatumReader<>() {
          @Override
          public GenericRecord read(GenericRecord old, Decoder in) throws IOException {
            return (GenericRecord) decode(getSchema(), in);
          }

          private Object decode(org.apache.avro.Schema type, Decoder in) throws IOException {
            return switch (type.getType()) {
              case FIXED -> new GenericData.Fixed(type, in.readBytes(null).array());
              case UNION -> decode(type.getTypes().get(in.readIndex()), in);
              case RECORD -> {
                GenericRecord record = new GenericData.Record(type);
                for (org.apache.avro.Schema.Field field : type.getFields()) {
                  record.put(field.pos(), decode(field.schema(), in));
                }
                yield record;
              }
              default -> new GenericDatumReader<>(type).read(null, in);
            };
          }
        };
    try (DataFileStream<GenericRecord> in =
            new DataFileStream<>(
                new ByteArrayInputStream(Files.readAllBytes(manifest)), withLengths);
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      in.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> out.setMeta(key, in.getMeta(key)));
      out.create(in.getSchema(), manifest.toFile());
      for (GenericRecord entry : in) {
        out.append(entry);
      }
    }
  }

  private void create(PartitionSpec spec, int version) {
    create(COLUMNS, spec, version);
  }

  private void create(Schema schema, PartitionSpec spec, int version) {
    operations = new Operations();
    operations.commit(
        null,
        TableMetadata.newTableMetadata(
            schema,
            spec,
            lake.directory + "/orders",
            Map.of(TableProperties.FORMAT_VERSION, Integer.toString(version))));
    table = new BaseTable(operations, "orders");
  }

  private DataFiles.Builder data(String name, String query, String options) throws IOException {
    String path = lake.parquet("orders/" + name + ".parquet", query, options);
    return DataFiles.builder(table.spec())
        .withPath(path)
        .withFileSizeInBytes(Files.size(Path.of(path)))
        .withRecordCount(lake.rows(query).size());
  }

  private DeleteFile equality(String query, String column, int id) throws IOException {
    DataFile file =
        data("deletes-" + column, query, "FIELD_IDS {%s: %d}".formatted(column, id)).build();
    return FileMetadata.deleteFileBuilder(table.spec())
        .ofEqualityDeletes(id)
        .withPath(file.location())
        .withFileSizeInBytes(file.fileSizeInBytes())
        .withRecordCount(file.recordCount())
        .build();
  }

  private Path writeMetadata() throws IOException {
    Path directory = Files.createDirectories(Path.of(table.location(), "metadata"));
    return Files.writeString(
        directory.resolve("00001-a.metadata.json"),
        TableMetadataParser.toJson(operations.current()));
  }

  private String importAs(String name, String options) throws IOException {
    return lake.value(
        "FROM iceberg_to_ducklake('%s', 'lake', table_name => '%s'%s)"
            .formatted(writeMetadata(), name, options));
  }
}
