package dev.pintail.sql;

import static dev.pintail.sql.RawParquet.editFooter;
import static dev.pintail.sql.RawParquet.firstChunk;
import static dev.pintail.sql.RawParquet.group;
import static dev.pintail.sql.RawParquet.int96;
import static dev.pintail.sql.RawParquet.ints;
import static dev.pintail.sql.RawParquet.leaf;
import static dev.pintail.sql.RawParquet.levels;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.value.DuckSql;
import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet files of other writers, as they are added, loaded and selected into tables. */
final class ForeignParquetTest {
  private static final int JULIAN_1970 = 2_440_588;
  private static ScratchLake lake;
  private Path file;

  @BeforeAll
  static void open() {
    lake = new ScratchLake(TestCatalog.SQLITE);
    lake.run("USE lake", "SET TimeZone = 'UTC'");
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  @BeforeEach
  void nameFile(@TempDir Path directory) {
    file = directory.resolve("f.parquet");
  }

  @ParameterizedTest
  @CsvSource({
    "parquet-mr version 1.8.2 (build 0), false, false",
    "fastparquet-python version 0.8.1 (build 0), true, false",
    "parquet-cpp version 1.5.1-SNAPSHOT, true, true"
  })
  void wrongBoundsOfOldWritersSkipNoRow(String writer, boolean newFields, boolean orders) {
    for (String type : List.of("DECIMAL(9,2)", "UINTEGER", "VARCHAR")) {
      write("SELECT CAST(n AS %s) AS v FROM (VALUES (1), (5), (7)) t(n)".formatted(type));
      editFooter(
          file,
          footer -> {
            byte[] max = firstChunk(footer).getStatistics().getMax_value();
            Statistics wrong = new Statistics().setNull_count(0).setMin(max).setMax(max);
            firstChunk(footer)
                .setStatistics(newFields ? wrong.setMin_value(max).setMax_value(max) : wrong);
            footer.setCreated_by(writer).setColumn_ordersIsSet(orders);
          });
      add("v " + type);

      assertThat(values("SELECT CAST(v AS INT) FROM t WHERE v < '3'")).containsExactly("1");
      lake.run("DELETE FROM t WHERE v = '5'");
      assertThat(values("SELECT CAST(v AS INT) FROM t ORDER BY v")).containsExactly("1", "7");
      lake.run(withFile("CREATE OR REPLACE TABLE t AS SELECT f.v FROM FILE WHERE v < '3'"));
      lake.run(
          withFile("INSERT INTO t FROM read_parquet(FILE, filename = false) r(w) WHERE r.w = '5'"));
      assertThat(values("SELECT CAST(v AS INT) FROM t ORDER BY v")).containsExactly("1", "5");
    }
  }

  @Test
  void wrongBoundsInsideAStructSkipNoRow() {
    write("SELECT {name: unnest(['a', 'b', 'c'])} AS v");
    editFooter(
        file,
        footer -> {
          Statistics bounds = firstChunk(footer).getStatistics();
          bounds.setMin_value(bounds.getMax_value()).setMin(bounds.getMax_value());
          footer.setCreated_by("impala version 2.8.0").unsetColumn_orders();
        });
    add("v STRUCT(name VARCHAR)");
    lake.run(withFile("INSERT INTO t FROM FILE WHERE v.name = 'a'"));
    for (String condition : List.of("= 'a'", "< 'b'", "IN ('a', 'A')", "LIKE 'a%'")) {
      assertThat(values("SELECT v.name FROM t WHERE v.name " + condition))
          .containsExactly("a", "a");
    }
  }

  @Test
  void virtualColumnsOfAnOldFileAreGivenOrRefused() {
    RawParquet.write(file, List.of(leaf("v", REQUIRED, Type.INT32)), 1, 1, ints(4));
    String create = "CREATE OR REPLACE TABLE t AS SELECT filename, v FROM ";
    for (String source : List.of("FILE", "read_parquet(FILE, filename = true) WHERE v = 4")) {
      lake.run(withFile(create + source));
      assertThat(values("FROM t")).containsExactly(file.toString());
    }
    assertThatThrownBy(() -> lake.run(withFile(create + "FILE WHERE v = 4")))
        .hasMessageContaining("filename = true");
  }

  @Test
  void boundsAndCountsNeedEveryRowGroup() {
    lake.run(
        withFile(
            "COPY (SELECT nullif(i, 7)::INT AS v FROM range(4096) r(i)) TO FILE (ROW_GROUP_SIZE"
                + " 2048)"));
    editFooter(
        file, footer -> firstChunk(footer).setStatistics(new Statistics().setNull_count(-1)));
    add("v INT");

    assertThat(values("SELECT v FROM t WHERE v = 3 OR v IS NULL")).containsExactly("3", null);
    assertThat(values("SELECT v FROM t WHERE v IS NULL")).hasSize(1);
  }

  @Test
  void aRequiredColumnProvesThatItHasNoNull() {
    RawParquet.write(file, List.of(leaf("v", REQUIRED, Type.INT32)), 2, 2, ints(4, 5));
    add("v INT NOT NULL");
    assertThat(values("FROM t")).containsExactly("4", "5");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 2, 9})
  void rowsAreCountedByRowGroup(long total) {
    write("SELECT i::INT AS v FROM range(3) r(i)");
    editFooter(file, footer -> footer.setNum_rows(total));
    add("v INT");

    assertThat(values("SELECT count(*) FROM t")).containsExactly("3");
    lake.run("DELETE FROM t WHERE v < 2");
    assertThat(values("FROM t")).containsExactly("2");
  }

  @Test
  void nanIsSelectedIntoATable() {
    write("SELECT unnest([1, 2, 'nan'::DOUBLE]) AS v");
    byte[] two = ints(0, 0x4000_0000);
    editFooter(
        file,
        footer ->
            firstChunk(footer)
                .setStatistics(new Statistics().setMin_value(new byte[8]).setMax_value(two)));
    lake.run(withFile("CREATE OR REPLACE TABLE t AS FROM FILE WHERE v > 5"));
    assertThat(values("SELECT isnan(v) FROM t")).containsExactly("true");
  }

  @Test
  void legacyListsAreRead() {
    SchemaElement list = group("v", OPTIONAL).setConverted_type(ConvertedType.LIST);
    byte[] repetitions = levels(0, 1, 0);
    RawParquet.write(
        file,
        List.of(leaf("v", REPEATED, Type.INT32)),
        2,
        3,
        repetitions,
        levels(1, 1, 0),
        ints(4, 5));
    assertEveryWayGives("INT[]", "[4, 5]", "[]");

    RawParquet.write(
        file,
        List.of(list, leaf("array", REPEATED, Type.INT32)),
        2,
        3,
        repetitions,
        levels(2, 2, 0),
        ints(4, 5));
    assertEveryWayGives("INT[]", "[4, 5]", null);

    RawParquet.write(
        file,
        List.of(list, group("bag", REPEATED), leaf("array_element", OPTIONAL, Type.INT32)),
        2,
        3,
        repetitions,
        levels(3, 2, 1),
        ints(4));
    assertEveryWayGives("INT[]", "[4, NULL]", "[]");
  }

  @Test
  void aMapWithoutValuesIsRefusedWithTheCause() {
    RawParquet.write(
        file,
        List.of(
            group("v", REQUIRED).setConverted_type(ConvertedType.MAP),
            group("key_value", REPEATED),
            leaf("key", REQUIRED, Type.INT32)),
        1,
        2,
        levels(0, 1),
        levels(1, 1),
        ints(4, 5));
    assertEveryWayRefuses("MAP(INT, INT)", "keys but no values");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 200_000})
  void whatCannotBeDecodedIsNotAdded(int rows) {
    write("SELECT hash(i) AS v FROM range(%s) r(i)".formatted(rows));
    editFooter(
        file,
        footer ->
            footer
                .getRow_groups()
                .forEach(
                    rowGroup ->
                        rowGroup
                            .getColumns()
                            .get(0)
                            .getMeta_data()
                            .setCodec(CompressionCodec.LZO)));
    assertAddRefuses("UBIGINT", "codec");
  }

  @Test
  void aSmallFileWithBadPagesIsNotAdded() {
    SchemaElement text = leaf("v", REQUIRED, Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8);
    RawParquet.write(file, List.of(text), 1, 1, ints(1), new byte[] {-1});
    assertAddRefuses("VARCHAR", "UTF8");
  }

  @Test
  void aColumnOfNoTypeFitsEveryType() {
    SchemaElement untyped =
        leaf("v", OPTIONAL, Type.INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
    RawParquet.write(file, List.of(untyped), 2, 2, levels(0, 0));
    for (String type : List.of("VARCHAR", "DATE[]", "STRUCT(a INT)", "MAP(INT, INT)")) {
      add("v " + type);
      assertThat(values("SELECT count(*) FROM t WHERE v IS NULL")).containsExactly("2");
    }
  }

  @Test
  void zonedNanosecondsAreKeptOrRefused() {
    write("SELECT TIMESTAMPTZ_NS '2030-01-02 03:04:05.123456+00' AS v");
    assertEveryWayGives("TIMESTAMPTZ", "2030-01-02 03:04:05.123456+00");

    write("SELECT TIMESTAMPTZ_NS '2030-01-02 03:04:05.123456789+00' AS v");
    assertEveryWayRefuses("TIMESTAMPTZ", "05.123456789");

    write("SELECT [{t: TIMESTAMPTZ_NS '2030-01-02 03:04:05.000000001+00'}] AS v");
    assertEveryWayRefuses("STRUCT(t TIMESTAMPTZ)[]", "05.000000001");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TIMESTAMP_NS  | TIMESTAMP    | 2030-01-02 03:04:05.000001 | 2030-01-02 03:04:05.0000015
          TIMESTAMP     | TIMESTAMP_MS | 2030-01-02 03:04:05.001    | 2030-01-02 03:04:05.0015
          TIMESTAMP     | TIMESTAMP_S  | 2030-01-02 03:04:05        | 2030-01-02 03:04:05.5
          TIMESTAMP     | TIMESTAMP_NS | 2030-01-02 03:04:05        | 9999-12-31 00:00:00
          TIME_NS       | TIME         | 03:04:05.000001            | 03:04:05.0000015
          DECIMAL(9,1)  | DECIMAL(9,2) | 1.50                       | 12345678.5
          """)
  void aFileIsAddedOnlyIfEveryValueFits(String stored, String type, String fits, String misfit) {
    write("SELECT CAST('%s' AS %s) AS v".formatted(fits, stored));
    add("v " + type);
    assertThat(values("SELECT v::VARCHAR FROM t WHERE v = '%s'".formatted(fits)))
        .containsExactly(fits);

    write("SELECT CAST('%s' AS %s) AS v".formatted(misfit, stored));
    assertAddRefuses(type, misfit);
  }

  @Test
  void int96KeepsItsDigitsOrIsRefused() {
    List<SchemaElement> schema = List.of(leaf("v", REQUIRED, Type.INT96));
    byte[] year9999 = int96(5_373_484, 0);
    RawParquet.write(file, schema, 2, 2, int96(JULIAN_1970, 1000), year9999);
    assertEveryWayGives("TIMESTAMP", "1970-01-01 00:00:00.000001", "9999-12-31 00:00:00");

    RawParquet.write(file, schema, 1, 1, int96(JULIAN_1970, 1001));
    assertAddRefuses("TIMESTAMP_NS", "nanoseconds");
    assertCopiesGive("TIMESTAMP_NS", "1970-01-01 00:00:00.000001001");

    RawParquet.write(file, schema, 2, 2, int96(JULIAN_1970, 1001), year9999);
    assertEveryWayRefuses("TIMESTAMP", "nanoseconds");
    lake.run(withFile("INSERT INTO t FROM read_parquet(FILE, int96_as = 'timestamp')"));
    assertThat(values("FROM t")).hasSize(2);

    // What Spark's arithmetic makes of a day near the end of its range.
    RawParquet.write(file, schema, 1, 1, int96(-106_000_000, -1000));
    assertEveryWayRefuses("TIMESTAMP", "INT96");
  }

  @Test
  void aDecimalOfMoreThan38DigitsNeverBecomesADouble() {
    SchemaElement wide =
        leaf("v", REQUIRED, Type.FIXED_LEN_BYTE_ARRAY)
            .setType_length(24)
            .setConverted_type(ConvertedType.DECIMAL)
            .setPrecision(50)
            .setScale(2);
    RawParquet.write(file, List.of(wide), 1, 1, new byte[20], ints(7));
    assertEveryWayRefuses("DOUBLE", "38 digits");
  }

  @Test
  void geometriesInLongitudeAndLatitudeAreTaken() {
    for (String system : List.of("", system(4326), ", \"crs\": null")) {
      writeGeoParquet(system);
      assertCopiesGive("GEOMETRY", "POINT (11.5 48.25)");
      assertAddRefuses("GEOMETRY", "GeoParquet");
    }
    writeGeoParquet(system(3857));
    assertEveryWayRefuses("GEOMETRY", "EPSG:3857");
    lake.run(withFile("INSERT INTO t SELECT v::GEOMETRY FROM FILE"));
    assertThat(values("SELECT v::VARCHAR FROM t")).containsExactly("POINT (11.5 48.25)");
  }

  @Test
  void unannotatedTextIsLoadedAsText() {
    write("SELECT encode('né''e') AS v");
    lake.run("CREATE OR REPLACE TABLE t (v VARCHAR)", withFile("CALL lake.load('t', FILE)"));
    assertThat(values("FROM t")).containsExactly("né'e");
  }

  @Test
  void aSessionsSettingDoesNotTurnBytesIntoText() {
    write("SELECT encode('é') AS v");
    lake.run("SET binary_as_string = true");
    try {
      assertAddRefuses("VARCHAR", "BLOB");
      add("v BLOB");
      assertThat(values("SELECT hex(v) FROM t")).containsExactly("C3A9");
    } finally {
      lake.run("RESET binary_as_string");
    }
  }

  @Test
  void aPathMayHaveMoreKeysThanThePartitioning() {
    lake.run(
        "CREATE OR REPLACE TABLE t (team INT, day DATE)",
        "ALTER TABLE t SET PARTITIONED BY (year(day))",
        withFile(
            "COPY (SELECT 4 AS team, DATE '2031-03-30' AS day, 2031 AS year) TO FILE (FORMAT"
                + " parquet, PARTITION_BY (team, year))"),
        "CALL lake.add_data_files('t', '%s/**/*.parquet')".formatted(file));
    assertThat(values("SELECT day FROM t WHERE team = 4")).containsExactly("2031-03-30");
  }

  @Test
  void aBucketInThePathMustBeTheLakesOwn() {
    lake.run(
        "CREATE OR REPLACE TABLE t (v INT)",
        "ALTER TABLE t SET PARTITIONED BY (bucket(4, v))",
        withFile(
            "COPY (SELECT 34 AS v, unnest([2, 3]) AS bucket) TO FILE (FORMAT parquet, PARTITION_BY"
                + " (bucket))"),
        "CALL lake.add_data_files('t', '%s/bucket=3/*')".formatted(file));
    assertThatThrownBy(
            () -> lake.run("CALL lake.add_data_files('t', '%s/bucket=2/*')".formatted(file)))
        .hasMessageContaining("bucket 2");
    assertThat(values("FROM t WHERE v = 34")).containsExactly("34");
  }

  @Test
  void aRelativePathIsStoredAsAnAbsoluteOne() {
    write("SELECT 1 AS v");
    Path relative = Path.of("").toAbsolutePath().relativize(file);
    lake.run(
        "CREATE OR REPLACE TABLE t (v INT)",
        "CALL lake.add_data_files('t', '%s')".formatted(relative));
    assertThat(Path.of(lake.dataFiles("t").get(0))).isAbsolute().hasSameBinaryContentAs(file);
  }

  private static String system(int code) {
    return ", \"crs\": {\"type\": \"GeographicCRS\", \"name\": \"it's\", \"id\": {\"authority\": \"EPSG\", \"code\": %s}}"
        .formatted(code);
  }

  private void writeGeoParquet(String system) {
    write("SELECT st_aswkb('POINT (11.5 48.25)'::GEOMETRY) AS v");
    String geo =
        "{\"version\": \"1.0.0\", \"primary_column\": \"v\", \"columns\": {\"v\": {\"encoding\": \"WKB\", \"geometry_types\": []%s}}}"
            .formatted(system);
    editFooter(file, footer -> footer.addToKey_value_metadata(new KeyValue("geo").setValue(geo)));
  }

  private void assertEveryWayGives(String type, String... expected) {
    add("v " + type);
    assertThat(values("SELECT v::VARCHAR FROM t")).containsExactly(expected);
    assertCopiesGive(type, expected);
  }

  private void assertCopiesGive(String type, String... expected) {
    for (String way : copies()) {
      lake.run("CREATE OR REPLACE TABLE t (v %s)".formatted(type), way);
      assertThat(values("SELECT v::VARCHAR FROM t")).as(way).containsExactly(expected);
    }
  }

  private void assertEveryWayRefuses(String type, String cause) {
    assertAddRefuses(type, cause);
    for (String way : copies()) {
      assertThatThrownBy(() -> lake.run(way), way).hasMessageContaining(cause);
    }
    assertThat(values("FROM t")).isEmpty();
  }

  private void assertAddRefuses(String type, String cause) {
    assertThatThrownBy(() -> add("v " + type)).hasMessageContainingAll(file.toString(), cause);
    assertThat(values("FROM t")).isEmpty();
  }

  private List<String> copies() {
    return Stream.of(
            "CREATE OR REPLACE TABLE t AS FROM FILE",
            "INSERT INTO t FROM read_parquet([FILE])",
            "CALL lake.load('t', FILE)")
        .map(this::withFile)
        .toList();
  }

  private void write(String query) {
    lake.run(withFile("COPY (" + query + ") TO FILE"));
  }

  private void add(String columns) {
    lake.run(
        "CREATE OR REPLACE TABLE t (" + columns + ")",
        withFile("CALL lake.add_data_files('t', FILE)"));
  }

  private String withFile(String sql) {
    return sql.replace("FILE", DuckSql.literal(file.toString()));
  }

  private static List<String> values(String query) {
    return lake.rows(query).stream().map(row -> row.get(0)).toList();
  }
}
