"""Ways in which metadata over a lake's files would give a reader wrong values without an error."""

from datetime import UTC, date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable
from deltalake.exceptions import DeltaProtocolError
from pyiceberg.io.pyarrow import _to_requested_schema, pyarrow_to_schema

from other_engines.lakes import FORMATS
from other_engines.readers import SparkError
from other_engines.values import Filter, in_order

both_formats = pytest.mark.parametrize("format", FORMATS)


@both_formats
def test_a_default_is_there_for_old_rows_and_for_filters(lake, judges, format):
    lake.run(
        "CREATE TABLE t AS SELECT i AS id, {a: i} AS s FROM range(20) r(i)",
        "DELETE FROM t WHERE id % 5 = 0",
        "ALTER TABLE t ADD COLUMN state TEXT DEFAULT 'open'",
        "ALTER TABLE t ADD COLUMN s.b INTEGER DEFAULT 7",
    )
    expected = [{"id": i, "s": {"a": i, "b": 7}, "state": "open"} for i in range(20) if i % 5]
    judges.check(lake.publish("t", format), expected, always=[Filter("state", "=", "open")])


@both_formats
def test_large_unsigned_values_and_uuids(lake, judges, format):
    row = {"a": 2**8 - 1, "b": 2**16 - 1, "c": 2**32 - 1, "d": 2**64 - 1, "list": [2**32 - 1]}
    row["u"] = "7f3a9c10-52be-4d01-8a6e-0123456789ab"
    lake.run(
        "CREATE TABLE t(a UTINYINT, b USMALLINT, c UINTEGER, d UBIGINT, list UINTEGER[], u UUID)",
        f"INSERT INTO t SELECT {', '.join(map(repr, row.values()))} FROM range(11)",
    )
    judges.check(lake.publish("t", format), [row] * 11, always=[Filter("c", ">=", 2**31)])


@both_formats
def test_partition_transforms_lose_no_rows_to_filters(lake, judges, format):
    lake.run(
        "CREATE TABLE t(seen TIMESTAMPTZ, day DATE, price DECIMAL(9, 2), shop TEXT)",
        "ALTER TABLE t SET PARTITIONED BY (year(day), month(seen), bucket(2, price), shop)",
        "INSERT INTO t SELECT TIMESTAMPTZ '2023-12-31 23:59:59.9995+00' + to_days(i % 2 * 40),"
        " DATE '2023-12-31' + (i % 2)::INT, i % 3, ['50% +ü/#?', NULL][i % 2 + 1]"
        " FROM range(12) r(i)",
    )
    filters = [
        Filter("day", ">=", date(2024, 1, 1)),
        Filter("seen", "=", datetime(2023, 12, 31, 23, 59, 59, 999500, UTC)),
        Filter("price", "=", lake.rows("t")[0]["price"]),
        Filter("shop", "=", "50% +ü/#?"),
    ]
    lake.run("DELETE FROM t WHERE rowid = 1")
    judges.check(lake.publish("t", format), lake.rows("t"), always=filters)


@both_formats
def test_columns_that_trade_names_keep_their_values(lake, judges, format):
    lake.run("CREATE TABLE t AS SELECT i AS a, i + 100 AS b, i + 200 AS c FROM range(30) r(i)")
    first = lake.publish("t", format), lake.rows("t")
    lake.run(
        "ALTER TABLE t RENAME a TO x",
        "ALTER TABLE t RENAME b TO a",
        "ALTER TABLE t RENAME x TO b",
        "ALTER TABLE t DROP c",
        "ALTER TABLE t ADD c BIGINT",
        "INSERT INTO t SELECT i, i + 100, i + 300 FROM range(30, 45) r(i)",
    )
    expected = [{"b": i, "a": i + 100, "c": i + 300 if i >= 30 else None} for i in range(45)]
    filters = [Filter("a", "=", 105), Filter("c", "IS NULL")]
    judges.check(lake.publish("t", format), expected, always=filters)
    # Now most bytes have the new names.
    lake.run("INSERT INTO t SELECT i, i + 100, i + 300 FROM range(45, 2000) r(i)")
    judges.check(lake.publish("t", format), lake.rows("t"), without=["spark"], always=filters)
    judges.check(*first, newest=False)


def test_the_arrow_reader_of_deltalake_is_right_or_refuses(lake):
    lake.run("CREATE TABLE t AS SELECT i AS a FROM range(20) r(i)")
    table = DeltaTable(lake.publish("t", "delta").location)
    assert table.to_pyarrow_table().to_pylist() == [{"a": i} for i in range(20)]
    # It would give NULL for a renamed column, if the protocol let it try.
    lake.run("ALTER TABLE t RENAME a TO b")
    with pytest.raises(DeltaProtocolError, match="columnMapping"):
        DeltaTable(lake.publish("t", "delta").location).to_pyarrow_table()


@both_formats
def test_widened_columns_in_place_and_old_bounds(lake, judges, pyiceberg, format):
    lake.run(
        "CREATE TABLE t AS SELECT i::SMALLINT AS n, (i / 4)::FLOAT AS f,"
        " i::DECIMAL(4, 1) AS d, i AS wide FROM range(1, 21) r(i)"
    )
    first = lake.publish("t", format), lake.rows("t")
    lake.run(
        "ALTER TABLE t ALTER n TYPE BIGINT",
        "ALTER TABLE t ALTER f TYPE DOUBLE",
        "ALTER TABLE t ALTER d TYPE DECIMAL(9, 1)",
    )
    second = lake.publish("t", format)
    assert not list(Path(second.location).rglob("*.parq"))
    judges.check(second, lake.rows("t"), always=[Filter("n", ">=", 15)])
    # Iceberg has no such change, and both types have bounds of eight bytes.
    lake.run("ALTER TABLE t ALTER wide TYPE DOUBLE")
    judges.check(lake.publish("t", format), lake.rows("t"))
    judges.check(*first, newest=False, without=["pyiceberg"], always=[Filter("wide", ">=", 15)])
    if format == "iceberg":
        # It decodes an old snapshot's bounds as the newest type.
        scan = pyiceberg.table(second).scan("wide >= 15.0", snapshot_id=first[0].number)
        assert len(scan.plan_files()) == 1


@both_formats
def test_odd_names_and_a_replaced_table(lake, judges, format):
    lake.run("CREATE TABLE t AS SELECT 'text' AS id, [1] AS s FROM range(20)")
    old = lake.publish("t", format), lake.rows("t")
    lake.run(
        'CREATE OR REPLACE TABLE t AS SELECT i AS "a b", i + 1 AS "c.d", i + 2 AS "Ünï,(x)=",'
        " {'e f': i} AS s FROM range(20) r(i)"
    )
    new = lake.publish("t", format)
    assert new.location == old[0].location
    # PyIceberg and DuckDB take the dot in a filter for a path, and fail.
    dotted = Filter("c.d", ">=", 20)
    judges.check(new, lake.rows("t"), without=["pyiceberg", "duckdb"], always=[dotted])
    judges.check(*old, newest=False)


@both_formats
def test_added_files_with_other_ids_or_old_layouts(lake, judges, format):
    def field(name, id):
        return pa.field(name, pa.int64(), metadata={"PARQUET:field_id": str(id)})

    when = datetime(2024, 5, 6, 7, 8, 9)
    crossed = pa.table([[1], [2]], pa.schema([field("a", 2), field("b", 1)]))
    pq.write_table(crossed, lake.directory / "crossed.parquet")
    old = pa.table({"a": [3], "b": [4], "seen": [when]})
    pq.write_table(old, lake.directory / "old.parquet", use_deprecated_int96_timestamps=True)
    lake.run("CREATE TABLE t(a BIGINT, b BIGINT, seen TIMESTAMP)")
    for name in ("crossed", "old", "crossed"):
        path = lake.directory / f"{name}.parquet"
        lake.run(f"CALL ducklake_add_data_files('lake', 't', '{path}', allow_missing => true)")
    expected = [{"a": 1, "b": 2, "seen": None}] * 2 + old.to_pylist()
    judges.check(lake.publish("t", format), expected)


def test_nanoseconds_take_iceberg_3_and_deletion_vectors(lake, pyiceberg, spark):
    lake.run("CREATE TABLE t AS SELECT i AS id FROM range(40) r(i)", "DELETE FROM t WHERE id < 12")
    first = lake.publish("t", "iceberg")
    assert pyiceberg.table(first).format_version == 2
    lake.run(
        "ALTER TABLE t ADD seen TIMESTAMP_NS",
        "INSERT INTO t VALUES (99, '2024-01-01 00:00:00.000000001')",
        "DELETE FROM t WHERE id BETWEEN 12 AND 37",
    )
    second = lake.publish("t", "iceberg")
    table = pyiceberg.table(second)
    assert table.format_version == 3
    rows = table.scan().to_arrow().sort_by("id")
    assert rows["id"].to_pylist() == [38, 39, 99]
    assert rows["seen"].cast(pa.int64()).to_pylist() == [None, None, 1704067200000000001]
    assert len(pyiceberg.read(first)) == 28
    with pytest.raises(SparkError, match="timestamp_ns"):
        spark.read(second)
    # Spark can read the vectors once the column is gone.
    lake.run("ALTER TABLE t DROP seen")
    third = lake.publish("t", "iceberg")
    assert in_order(spark.read(third)) == in_order({"id": id} for id in (38, 39, 99))


def test_pyiceberg_loses_a_null_list_of_structs_in_any_table():
    """The one wrong value that no metadata can prevent. Nothing of Pintail takes part."""

    def field(name, type, id):
        return pa.field(name, type, metadata={"PARQUET:field_id": str(id)})

    element = field("element", pa.struct([field("n", pa.int32(), 3)]), 2)
    schema = pa.schema([field("parts", pa.list_(element), 1)])
    batch = pa.RecordBatch.from_pylist([{"parts": None}], schema)
    own = pyarrow_to_schema(schema)
    assert _to_requested_schema(own, own, batch).to_pylist() == [{"parts": []}]
