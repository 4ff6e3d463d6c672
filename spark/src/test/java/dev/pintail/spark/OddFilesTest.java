package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark reads and writes unusual files and tables as the embedded engine does. */
class OddFilesTest extends SparkOnLake {
  @Test
  void theBoundsOfAnOldWriterSkipNoRows() throws IOException {
    embedded("CREATE TABLE t (i INT)");
    for (boolean ordered : List.of(false, true)) {
      add(
          "SELECT unnest([1, 5]) AS i",
          footer -> {
            footer.setCreated_by(ordered ? "parquet-cpp version 1.5.1" : "someone");
            if (!ordered) {
              footer.unsetColumn_orders();
            }
            Statistics bounds = footer.row_groups.get(0).columns.get(0).meta_data.statistics;
            bounds.setMin_value(bounds.getMax_value());
          });
    }
    assertRows("SELECT i FROM t WHERE i < 2", "1", "1");
  }

  @Test
  void aColumnOfNoTypeIsNullInAnyType() throws IOException {
    embedded("CREATE TABLE t (i INT, s TEXT, l INT[], r STRUCT(a INT), m MAP(INT, INT))");
    add(
        "SELECT 1 AS i, NULL::INT AS s, s AS l, s AS r, s AS m",
        footer ->
            footer.schema.stream()
                .skip(2)
                .forEach(
                    field ->
                        field
                            .setLogicalType(LogicalType.UNKNOWN(new NullType()))
                            .unsetConverted_type()));
    assertRows("SELECT * FROM t", "1|null|null|null|null");
    assertRows("SELECT r.a, l[1] FROM t WHERE s IS NULL", "null|null");
  }

  @Test
  @Tag("slow")
  void aStructKeepsItsNullsWhenAllItsFieldsAreReplaced() {
    embedded(
        "CREATE TABLE t (s STRUCT(x INT, a STRUCT(zip INT)), l STRUCT(zip INT)[], m MAP(INT,"
            + " STRUCT(zip INT)))",
        "INSERT INTO t SELECT {x: i, a: CASE WHEN i < 5 THEN {zip: i} END}, [NULL, {zip: 1}], MAP"
            + " {1: NULL, 2: {zip: 1}} FROM range(20) r(i)",
        "INSERT INTO t FROM t");
    for (String struct : List.of("s.a", "l.element", "m.value")) {
      embedded(
          "ALTER TABLE t ADD COLUMN %s.code TEXT".formatted(struct),
          "ALTER TABLE t DROP COLUMN %s.zip".formatted(struct));
    }
    assertEnginesAgree("t");

    spark("CALL lake.system.merge_adjacent_files(table => 'main.t')");

    assertEnginesAgree("t");
    assertRows("SELECT count(s.a), count(m[1]), count(m[2]) FROM t", "10|0|40");
  }

  @Test
  @Tag("slow")
  void nestedDefaultsServeBothEngines() {
    spark(
        "CREATE TABLE t (i INT, l ARRAY<STRING> DEFAULT array('it\\'s', 'a, b'), s STRUCT<a: INT>"
            + " DEFAULT named_struct('a', 1), m MAP<STRING, INT> DEFAULT map('k', 2))");
    embedded("ALTER TABLE t ADD COLUMN none TEXT[] DEFAULT []", "INSERT INTO t (i) VALUES (1)");

    spark("INSERT INTO t (i) VALUES (1)");

    assertThat(embedded("SELECT l[1], l[2], s.a, m['k'], len(none) FROM t"))
        .containsExactly("it's|a, b|1|2|0", "it's|a, b|1|2|0");
  }

  @Test
  @Tag("slow")
  void namesThatTheCatalogUsesAreOrdinaryColumns() {
    spark("CREATE TABLE t (row_id INT, begin_snapshot INT)", "INSERT INTO t VALUES (7, 8)");
    assertRows("SELECT * FROM t", "7|8");
  }

  @Test
  @Tag("slow")
  void aLargeRowGoesToAFile() {
    spark("CREATE TABLE t (s STRING)", "INSERT INTO t SELECT repeat('x', 200000)");

    assertThat(spark("SELECT * FROM t.files")).hasSize(1);
    assertRows("SELECT length(s) FROM t", "200000");
  }

  /** Adds a query's rows to the table, in a file whose footer was changed. */
  private void add(String query, Consumer<FileMetaData> change) throws IOException {
    Path file = Files.createTempFile(directory, "odd", ".parquet");
    embedded("COPY (%s) TO '%s'".formatted(query, file));
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    change.accept(footer);
    ByteArrayOutputStream changed = new ByteArrayOutputStream();
    changed.write(bytes, 0, start);
    Util.writeFileMetaData(footer, changed);
    BytesUtils.writeIntLittleEndian(changed, changed.size() - start);
    changed.write(bytes, 0, 4);
    Files.write(file, changed.toByteArray());
    embedded("CALL ducklake_add_data_files('lake', 't', '%s')".formatted(file));
  }
}
