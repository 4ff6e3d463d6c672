"""Tables that Spark wrote, imported with their history."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from harness.engines import PintailError, Reference, text_rows
from other_engines.values import in_order

ROWS = (
    "SELECT CAST(id AS INT), concat('n', id), CASE id % 3 WHEN 0 THEN 'a b/c' WHEN 1 THEN 'x' END,"
    " CAST(id / 4 AS DECIMAL(9, 2)), named_struct('p', id, 'q', array(named_struct('r', id))),"
    " map('k', id) FROM range({}, {}, 1, 1)"
)
COLUMNS = (
    "(id INT NOT NULL, name STRING, shop STRING, price DECIMAL(9, 2),"
    " s STRUCT<p: BIGINT, q: ARRAY<STRUCT<r: BIGINT>>>, m MAP<STRING, BIGINT>)"
)
CHANGES = (
    "INSERT INTO {t} " + ROWS.format(0, 90),
    "DELETE FROM {t} WHERE id % 2 = 0 AND id < 80",
    "ALTER TABLE {t} RENAME COLUMN name TO title",
    "ALTER TABLE {t} RENAME COLUMN s.q.element.r TO renamed",
    "INSERT INTO {t} " + ROWS.format(90, 120),
    "ALTER TABLE {t} DROP COLUMN price",
    "ALTER TABLE {t} ADD COLUMN price DOUBLE AFTER id",
    "UPDATE {t} SET price = 1.5 WHERE id IN (1, 91)",
    "ALTER TABLE {t} RENAME COLUMN title TO name",
)


class Source:
    """A table of Spark's, and its rows at each version."""

    def __init__(self, spark, lake, format):
        self.spark, self.lake, self.format = spark, lake, format
        self.directory = lake.directory / "warehouse" / "db" / "orders"
        self.name = f"delta.`{self.directory}`"
        if format == "iceberg":
            catalog = f"spark.sql.catalog.{lake.directory.name}"
            spark.sql(
                f"SET {catalog}=org.apache.iceberg.spark.SparkCatalog",
                f"SET {catalog}.type=hadoop",
                f"SET {catalog}.warehouse=file://{lake.directory}/warehouse",
            )
            self.name = f"{lake.directory.name}.db.orders"

    def run(self, *statements):
        return self.spark.sql(*(statement.replace("{t}", self.name) for statement in statements))

    def create(self, columns, clauses="", **properties):
        listed = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
        self.run(
            f"CREATE TABLE {{t}} {columns} USING {self.format} {clauses}"
            + (f" TBLPROPERTIES ({listed})" if listed else "")
        )

    def imported(self, options=""):
        """Imports it, and returns how many versions, files in place and copies there are."""
        call = f"CALL {self.format}_to_ducklake('{self.directory}', 'lake'{options})"
        [(_, _, *counts)] = self.lake.run(call)
        return tuple(map(int, counts))

    def check(self, table="orders", history=True):
        assert in_order(self.lake.rows(table)) == in_order(self.run("SELECT * FROM {t}"))
        key = {"delta": "delta_version", "iceberg": "iceberg_snapshot_id"}[self.format]
        query = "SELECT snapshot_id, commit_extra_info FROM lake.snapshots() ORDER BY 1"
        # Spark takes long to open a Delta version.
        step = 3 if self.format == "delta" else 1
        for snapshot, facts in self.lake.run(query)[1::step] if history else ():
            if version := json.loads(facts or "{}").get(key):
                then = self.run(f"SELECT * FROM {{t}} VERSION AS OF {version}")
                assert in_order(self.lake.rows(table, snapshot)) == in_order(then), version

    def files(self):
        return {path for path in self.directory.rglob("*") if path.is_file()}


def check_maintenance_and_copy(source):
    lake = source.lake
    expected = in_order(lake.rows("orders"))
    with closing(Reference()) as reference:
        reference.execute(f"ATTACH 'ducklake:{lake.location}' AS lake (READ_ONLY)")
        query = "SELECT * EXCLUDE (s) FROM lake.orders"
        assert text_rows(reference, query) == text_rows(lake.pintail, query)

    assert source.imported(", table_name => 'own'")[1] == 0
    before = source.files()
    lake.run(
        "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0)",
        "CALL ducklake_merge_adjacent_files('lake')",
        "DROP TABLE orders",
        "CALL ducklake_expire_snapshots('lake', older_than => now())",
        "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)",
        "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)",
    )
    assert source.files() == before
    shutil.rmtree(source.directory)
    assert in_order(lake.rows("own")) == expected


@pytest.mark.parametrize("version", [2, 3])
def test_iceberg(lake, spark, version):
    source = Source(spark, lake, "iceberg")
    modes = {f"write.{kind}.mode": "merge-on-read" for kind in ("delete", "update")}
    partitioning = "PARTITIONED BY (shop, bucket(2, id))"
    source.create(COLUMNS, partitioning, **{"format-version": version}, **modes)
    source.run(*CHANGES, "ALTER TABLE {t} ALTER COLUMN id TYPE BIGINT")
    assert source.run("SELECT 1 FROM {t}.delete_files")

    versions, in_place, copied = source.imported(", copy => false")
    assert (versions, copied) == (5, 0)
    assert in_place == len(source.run("SELECT file_path FROM {t}.data_files"))
    source.check()
    with pytest.raises(PintailError, match="NOT NULL"):
        lake.run("INSERT INTO orders (name) VALUES ('no id')")
    check_maintenance_and_copy(source)


def test_delta_with_column_mapping_and_deletion_vectors(lake, spark):
    source = Source(spark, lake, "delta")
    properties = {
        "delta.columnMapping.mode": "name",
        "delta.enableDeletionVectors": "true",
        "delta.checkpointInterval": 4,
    }
    source.create(COLUMNS, **properties)
    # The restore brings back a dropped column, and deleted rows.
    source.run(*CHANGES, "RESTORE TABLE {t} TO VERSION AS OF 1", "DELETE FROM {t} WHERE id > 70")
    assert list(source.directory.rglob("deletion_vector_*"))

    versions, _, copied = source.imported(", copy => false")
    assert (versions, copied) == (12, 0)
    source.check()
    source.imported(", table_name => 'newest', history => false")
    source.check("newest", history=False)
    lake.run("DROP TABLE newest")
    check_maintenance_and_copy(source)


@pytest.mark.parametrize("mapping", ["none", "id"])
def test_partitioned_delta_after_its_log_was_cleaned(lake, spark, mapping):
    source = Source(spark, lake, "delta")
    properties = {"delta.columnMapping.mode": mapping, "delta.checkpointInterval": 2}
    properties["delta.checkpointPolicy"] = "classic" if mapping == "none" else "v2"
    columns = "(id BIGINT, shop STRING, day DATE)"
    source.create(columns, "PARTITIONED BY (shop, day)", **properties)
    insert = (
        "INSERT INTO {t} SELECT id, get(array('a b/c:%+ü', 'null'), id % 3),"
        " DATE '2024-02-29' FROM range(6)"
    )
    source.run(insert, insert, "DELETE FROM {t} WHERE id = 1")
    for version in (0, 1):
        Path(source.directory, "_delta_log", f"{version:020}.json").unlink()

    versions, in_place, copied = source.imported(", copy => false")
    # With column mapping, Delta leaves the partition's values out of the path.
    assert (versions, bool(in_place), bool(copied)) == (2, mapping == "none", mapping == "id")
    source.check()


@pytest.mark.parametrize("format", ["delta", "iceberg"])
def test_every_type_reads_the_same_in_any_time_zone(lake, spark, format):
    source = Source(spark, lake, format)
    source.run(
        f"CREATE TABLE {{t}} USING {format} AS SELECT true AS b, 1Y AS y, 2S AS s, 1.1F AS f,"
        " CAST('NaN' AS DOUBLE) AS d, 12345678901234567890.123BD AS n, X'00FF' AS bytes,"
        " DATE '1999-12-31' AS day, TIMESTAMP '2024-03-10 02:30:00.123456Z' AS zoned,"
        " TIMESTAMP_NTZ '2024-03-10 02:30:00' AS local, array(1, NULL) AS list"
    )
    lake.run("SET TimeZone = 'America/New_York'")
    try:
        source.imported()
        source.check(history=False)
    finally:
        lake.run("SET TimeZone = 'UTC'")
