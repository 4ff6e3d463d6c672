"""Each side's cleanup is a danger to the other's files."""

from contextlib import closing, suppress
from pathlib import Path

import pytest
from deltalake import DeltaTable
from deltalake.exceptions import DeltaError

from harness.engines import Reference
from other_engines.lakes import FORMATS
from other_engines.readers import SparkError
from other_engines.values import in_order


def files_of(lake):
    return {path for path in (lake.directory / "lake.db.files/main").rglob("*") if path.is_file()}


def test_delta_takes_the_location_but_cannot_write_or_vacuum(lake, spark):
    lake.run("CREATE TABLE t AS FROM range(20) r(id)", "DELETE FROM t WHERE id > 4")
    published = lake.publish("t", "delta")
    expected = lake.rows("t")
    # VACUUM would take this file, which the log does not list.
    lake.run("INSERT INTO t FROM range(100, 120)")
    before = files_of(lake)

    spark.sql(f"CREATE TABLE registered USING DELTA LOCATION '{published.location}'")
    assert in_order(spark.sql("SELECT * FROM registered")) == in_order(expected)
    spark.sql("SET spark.databricks.delta.retentionDurationCheck.enabled=false")
    for statement in ("VACUUM registered RETAIN 0 HOURS", "INSERT INTO registered VALUES (1)"):
        with pytest.raises(SparkError, match="pintailReadOnly"):
            spark.sql(statement)
    with suppress(DeltaError):
        DeltaTable(published.location).vacuum(dry_run=False, full=True)
    assert files_of(lake) >= before

    lake.publish("t", "delta")
    spark.sql("REFRESH TABLE registered")
    assert in_order(spark.sql("SELECT * FROM registered")) == in_order(lake.rows("t"))
    spark.sql("DROP TABLE registered")
    assert files_of(lake) >= before


def test_iceberg_cannot_write_or_expire_through_the_catalog(lake, spark, pyiceberg):
    lake.run('CREATE SCHEMA "a b"', "CREATE TABLE t AS FROM range(20) r(id)")
    lake.run('CREATE TABLE "a b"."c+d%" AS SELECT 1 AS id')
    with lake.served("--token", "sesame") as url:
        catalog = spark.catalog(url, token="sesame", **{"rest-page-size": 1})
        assert in_order(spark.sql(f"SHOW NAMESPACES IN {catalog}")) == in_order(
            [{"namespace": "`a b`"}, {"namespace": "main"}]
        )
        assert spark.sql(f"SELECT * FROM {catalog}.`a b`.`c+d%`") == [{"id": "1"}]
        python = pyiceberg.catalog(url, token="sesame")
        assert python.list_tables("a b") == [("a b", "c+d%")]
        assert python.load_table(("a b", "c+d%")).scan().to_arrow().to_pylist() == [{"id": 1}]

        lake.run("DELETE FROM t WHERE id >= 2")
        assert spark.sql(f"SELECT count(*) AS n FROM {catalog}.main.t") == [{"n": "2"}]
        before = files_of(lake)
        for statement, reason in {
            f"INSERT INTO {catalog}.main.t VALUES (1)": "does not support endpoint",
            f"DROP TABLE {catalog}.main.t PURGE": "GC is disabled",
            f"CALL {catalog}.system.remove_orphan_files('main.t')": "GC is disabled",
        }.items():
            with pytest.raises(SparkError, match=reason):
                spark.sql(statement)
        assert files_of(lake) >= before


def test_the_reference_removes_no_orphan_that_readers_need(lake, judges):
    lake.run("CREATE TABLE t AS SELECT i::UINTEGER AS id FROM range(40) r(i)")
    for id in range(11):
        lake.run(f"DELETE FROM t WHERE id = {id}", f"INSERT INTO t VALUES ({100 + id})")
        published = [lake.publish("t", format) for format in FORMATS]
    checkpoint = Path(published[0].location, "_delta_log", f"{10:020}.checkpoint.parquet")
    log = checkpoint.parent

    # The checkpoint alone is enough.
    commits = {file: file.read_bytes() for file in sorted(log.glob("*.json"))[:10]}
    for file in commits:
        file.unlink()
    judges.check(published[0], lake.rows("t"))
    for file, content in commits.items():
        file.write_bytes(content)

    before = files_of(lake)
    with closing(Reference()) as reference:
        reference.execute(f"ATTACH 'ducklake:{lake.location}' AS lake")
        reference.execute("CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)")
    assert before - files_of(lake) == {checkpoint}
    lake.run("DELETE FROM t WHERE id = 20")
    for format in FORMATS:
        judges.check(lake.publish("t", format), lake.rows("t"))
