package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.testkit.TestS3;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a load does to its table. */
class LoadTest extends WithFiles {
  @Test
  void manyFilesOfAnyKindMakeOneSnapshotAndOneDataFile() {
    write("in [1]/a.csv", "id,Unit Price|" + "1,2|".repeat(20));
    write("b.jsonl", "{\"unit_price\": 2.5, \"ID\": 2}");
    write("c.jsonl", "{\"id\": 3, \"unit_price\": null}");
    long before = snapshot();
    run(
        load(
            "[%s, %s, %s]".formatted(file("in [1]/a.csv"), file("*.jsonl"), file("b.jsonl")),
            "author => 'ann', message => 'March'"));
    expect(
        "SELECT id, \"Unit Price\", count(*) FROM t GROUP BY ALL",
        "1|2.0|20",
        "2|2.5|1",
        "3|null|1");
    expect(
        "SELECT author, commit_message FROM snapshots() WHERE snapshot_id > " + before,
        "ann|March");
    assertThat(files()).hasSize(1);
  }

  @Test
  void oneBadFileStopsAll() {
    run("CREATE TABLE t (id INTEGER, n INTEGER)");
    write("a.csv", "id,n|" + "1,2|".repeat(20));
    write("b.csv", "id,n,more|1,2,3|2,x,3");
    refused(load(file("*.csv"), "evolve => true"), "22000", "b.csv, line 3, column \"n\"");
    assertThat(types()).isEqualTo("INTEGER, INTEGER");
    assertThat(rows(load(file("a.csv"))).get(0)).contains("|loaded|20|");
  }

  @Test
  void columnsGoByNameAndNewOnesNeedEvolve() {
    run(
        "CREATE TABLE t (first VARCHAR, last VARCHAR NOT NULL, n INTEGER DEFAULT 7, o STRUCT(a"
            + " INTEGER)[])");
    run(load(write("a.csv", "LAST,First|Li,Bo")));
    refused(load(write("b.csv", "first,n|Al,1")), "22023", "\"last\"", "NOT NULL");
    refused(load(write("c.csv", "x,y|a,b"), "evolve => true"), "22023", "No name matches");
    String wider =
        write("d.jsonl", "{\"last\": \"Ng\", \"zip\": 501, \"o\": [{\"a\": 1, \"b\": true}]}");
    refused(load(wider), "22023", "\"zip\"", "--evolve");
    run(load(wider, "evolve => true, type => 'zip=SMALLINT'"));
    expect(
        "SELECT first, last, n, o::VARCHAR, zip, typeof(zip) FROM t",
        "Bo|Li|7|null|null|SMALLINT",
        "null|Ng|7|[{'a': 1, 'b': true}]|501|SMALLINT");
  }

  @Test
  void oddNamesStayNames() {
    run(
        "CALL ducklake_load('lake', 'it''s.t', %s, schema => 'new \"one\"', key => 'rowid')"
            .formatted(write("a.csv", "rowid,\"a\"\"); DROP\",select,%s|1,2,3,4")));
    expect(
        "SELECT \"a\"\"); DROP\", \"select\", \"%s\" FROM \"new \"\"one\"\"\".\"it's.t\"", "2|3|4");
    refused(load(file("a.csv"), "type => 'rowid=INT) FROM x --'"), "22000");
  }

  @Test
  void aKeyUpsertsAndKeepsTheColumnsThatAFileLacks() {
    run(
        load(
            write("a.csv", "shop,id,n,note|x,1,10,one|x,2,20,two|y,1,30,three"),
            "key => ['shop', 'id']"));
    write("b1.csv", "ID,shop,n|1,x,11|3,x,33");
    write("b2.csv", "id,shop,note|1,y,new");
    run(load(file("b?.csv"), "key => ['SHOP', 'id']"));
    expect("FROM t", "x|1|11|one", "x|2|20|two", "y|1|30|new", "x|3|33|null");
  }

  @Test
  void aKeyMustBeThereAndBeUnique() {
    refused(
        load(write("a.csv", "id,n|1,1|2,2||1.0,3"), "key => 'id'"),
        "21000",
        "a.csv, line 5, column \"id\"",
        "a.csv, line 2");
    refused(
        load(
            "[%s, %s]".formatted(write("b.csv", "id,n|1,1|2,2"), write("c.csv", "id,n|2,3")),
            "key => 'id'"),
        "21000",
        "c.csv, line 2",
        "b.csv, line 3");
    refused(
        load(write("d.csv", "id,n|1,1|,2"), "key => 'id'"),
        "22000",
        "line 3, column \"id\"",
        "missing");
    refused(load(file("b.csv"), "key => 'nope'"), "22023", "\"nope\"");
  }

  @Test
  void directoriesUnderAGlobGiveColumns() {
    run(
        "COPY (FROM (VALUES (1, 2025, 'a/b'), (1, 2026, NULL)) r(n, year, shop)) TO %s (FORMAT parquet, PARTITION_BY (year, shop))"
            .formatted(file("env=test")));
    run(load(file("env=test/**/*.parquet")));
    expect("FROM t", "1|2025|a/b", "1|2026|null");
  }

  @Test
  void filesComeFromS3() {
    String bucket = TestS3.shared().newBucket();
    run(TestS3.createSecretSql(TestS3.shared().port()));
    run("CREATE TABLE source AS SELECT range AS id, 'x' AS s FROM range(3)");
    run(
        "CALL export('source', '%sa', format => 'csv'); CALL export('source', '%sb')"
            .formatted(bucket, bucket));
    run(load("'" + bucket + "*/part-*'"));
    run(
        "UPDATE source SET s = 'y'; CALL export('source', '%sa', format => 'csv', overwrite => true)"
            .formatted(bucket));
    expect(
        "SELECT status FROM load('t', '%s*/part-*', replace => true)".formatted(bucket),
        "loaded",
        "skipped");
    expect("SELECT s, count(*) FROM t GROUP BY s", "x|3", "y|3");
  }

  @Test
  void copyPointsToLoadWhenItCannotReadAFile() {
    run("CREATE TABLE t (id INTEGER, n INTEGER)");
    refused("COPY t FROM " + write("a.csv", "id;n|1;1.200,00|x;y;z"), "22000", "ducklake_load");
  }

  @Test
  void addedFilesMayHaveAnyPath() {
    run("CREATE TABLE t (id INTEGER)");
    for (String name : List.of("new folder [1]/f.parquet", "données/F.PARQUET")) {
      refused("CALL add_data_files('t', %s)".formatted(writeExactly(name, "")), "22000", name);
      run(
          "COPY (SELECT 1 AS id) TO %s (FORMAT parquet); CALL add_data_files('t', %s)"
              .formatted(file(name), file(name)));
    }
    expect("FROM t", "1", "1");
  }
}
