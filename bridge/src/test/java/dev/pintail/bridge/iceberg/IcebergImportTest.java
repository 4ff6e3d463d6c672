package dev.pintail.bridge.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.bridge.TestLake;
import dev.pintail.bridge.work.Workbench;
import dev.pintail.engine.duckdb.DuckDb;
import dev.pintail.model.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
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

/** Tables that Spark does not write, made with Iceberg's library. */
class IcebergImportTest {
  private static final Schema COLUMNS =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "shop", Types.StringType.get()));
  private static final String IDS = "FIELD_IDS {id: 1, shop: 2}";

  @RegisterExtension final TestLake lake = new TestLake();
  private final DuckDb engine = new DuckDb();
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
      return new StorageFileIO(new Workbench(lake.lake, engine, () -> {}));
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

    assertThat(importAs("orders", "")).isEqualTo("main orders 4 2 0");
    assertThat(lake.rows("FROM orders AT (VERSION => 1)")).hasSize(4);
    assertThat(lake.rows("FROM orders AT (VERSION => 2)")).containsExactly("1 x", "2 new", "3 z");
    assertThat(lake.rows("FROM orders")).containsExactly("1", "2");
    importAs("newest", ", history => false, copy => true");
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
    assertThat(importAs("orders", "")).isEqualTo("main orders 3 1 1");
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
      importAs("t_" + history, ", history => " + history);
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
    assertThat(importAs("orders", "")).isEqualTo("main orders 1 1 0");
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
    assertThatThrownBy(() -> importAs("orders", "")).hasMessageContaining("b.parquet");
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

  private void create(PartitionSpec spec, int version) {
    operations = new Operations();
    operations.commit(
        null,
        TableMetadata.newTableMetadata(
            COLUMNS,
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
